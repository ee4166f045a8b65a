/** The only messages that pass between the page and Electron's main process. */
export const channels = {
  send: 'winnow:send',
  event: 'winnow:event',
  dropped: 'winnow:dropped',
  choosePath: 'winnow:choose-path',
  chooseSavePath: 'winnow:choose-save-path',
} as const
