/**
 * The second click of a double click would add a thing twice, or remove the one that has just taken the first one's
 * place. A button that is meant to be clicked in a run says so with `data-repeats`.
 */
export function ignoreSecondClick(event: MouseEvent): void {
  const { detail, target } = event
  if (detail < 2 || !(target instanceof Element) || !target.closest('button:not([data-repeats])')) return
  event.preventDefault()
  event.stopPropagation()
}
