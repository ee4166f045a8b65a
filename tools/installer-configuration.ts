import type { Configuration } from 'electron-builder'

/** `npm run installers` stages the two folders that this names. */
export default {
  appId: 'app.winnow.workbench',
  productName: 'Winnow',
  artifactName: 'winnow-${version}-${os}-${arch}.${ext}',
  directories: { app: 'dist/shell', output: 'dist/installers', buildResources: 'resources' },
  icon: 'resources/icon.png',
  publish: null,
  // The engine's modules run on its own Node: they are neither rebuilt for Electron nor put in the archive.
  beforeBuild: () => false,
  extraResources: [
    { from: 'dist/engine', to: 'engine' },
    // The builder passes over a node_modules folder at the top of what it copies.
    { from: 'dist/engine/node_modules', to: 'engine/node_modules' },
  ],
  fileAssociations: [
    { ext: 'winnow', name: 'Winnow project', mimeType: 'application/x-winnow', role: 'Editor' },
  ],
  electronFuses: {
    runAsNode: false,
    enableCookieEncryption: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },
  win: { target: 'nsis' },
  // Windows registers a file association only for an installation that is for all users.
  nsis: { oneClick: false, perMachine: true, allowToChangeInstallationDirectory: true },
  mac: { target: 'dmg', category: 'public.app-category.productivity' },
  // The default toolset's AppImage needs libfuse2, which Ubuntu no longer has, and its menu entry turns the sandbox off.
  toolsets: { appimage: '1.0.3' },
  linux: { target: 'AppImage', category: 'Science', executableName: 'winnow' },
} satisfies Configuration
