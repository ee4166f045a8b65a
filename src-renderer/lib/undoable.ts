/** What Undo and Redo, in the menu and on the keyboard, act on. The screen that can undo sets it while it is shown. */
export const undoable: { current: Record<'undo' | 'redo', () => unknown> | null } = { current: null }
