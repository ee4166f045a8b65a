name: Installers

on:
  workflow_dispatch:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx --no install-electron
      - name: Run the journeys in Electron
        if: runner.os != 'Linux'
        run: npx playwright test --project electron
      - name: Run the journeys in Electron, on a virtual display
        if: runner.os == 'Linux'
        run: |
          # Ubuntu bars the user namespaces that Chromium's sandbox needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --server-args='-screen 0 1440x900x24' npx playwright test --project electron
      - run: npm run installers
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - run: npm run portable
      - uses: actions/upload-artifact@v4
        with:
          name: winnow-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/installers/winnow-*
            dist/*.tar.gz
