/**
 * Ignores the second click of a double click, and an Enter that is held down. Either would act twice, or press whatever
 * the first put in its place, such as a confirmation or the next move. A button marked `data-repeats` takes every click.
 */
export function ignoreRepeats(): void {
  const ignore = (event: Event, within: string): void => {
    if (!(event.target instanceof Element) || !event.target.closest(within)) return
    event.preventDefault()
    event.stopPropagation()
  }
  addEventListener('click', (event) => event.detail > 1 && ignore(event, 'a, button:not([data-repeats])'), true)
  // The second click may also fall beside a dialog that the first has opened, which would close it.
  let isSecondClick = false
  addEventListener(
    'mousedown',
    ({ detail }) => {
      isSecondClick = detail > 1
    },
    true,
  )
  addEventListener(
    'keydown',
    () => {
      isSecondClick = false
    },
    true,
  )
  addEventListener('cancel', (event) => isSecondClick && ignore(event, 'dialog'), true)
  addEventListener(
    'keydown',
    (event) =>
      event.repeat && event.key === 'Enter' && ignore(event, event.ctrlKey || event.metaKey ? '*' : 'a, button, input'),
    true,
  )
}
