const ROW = '[data-row]'

const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', 10],
  ['PageUp', -10],
  ['End', Number.POSITIVE_INFINITY],
  ['Home', Number.NEGATIVE_INFINITY],
])

/** A list is one stop for Tab, and the arrows move within it. These are the attributes of its links. */
export const rowAttributes = (isCurrent: boolean, isStop: boolean) =>
  ({ 'data-row': true, 'aria-current': isCurrent || undefined, tabIndex: isStop ? 0 : -1 }) as const

export function listenToKeys(): void {
  document.addEventListener('keydown', (event) => {
    if (!(event.target instanceof Element) || event.altKey) return
    const act = event.ctrlKey || event.metaKey ? submitting : acting
    if (act(event.key, event.target)) event.preventDefault()
  })
}

function submitting(key: string, target: Element): boolean {
  const form = key === 'Enter' && target.closest('form')
  if (form) form.requestSubmit()
  return Boolean(form)
}

function acting(key: string, target: Element): boolean {
  const step = STEPS.get(key)
  if (step !== undefined && (target.matches(ROW) || (key === 'ArrowDown' && target.matches('[type=search]')))) {
    const rows = [...(target.closest('[data-rows]')?.querySelectorAll(ROW) ?? [])]
    return focus(rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(target) + step))])
  }
  if (target.closest('input, textarea, select, dialog')) return false
  if (key === '/') return focus(document.querySelector('[type=search]'))
  const link = /^\d$/.test(key) && document.querySelector<HTMLElement>(`[aria-keyshortcuts="${key}"]`)
  if (link) link.click()
  return focus(link)
}

function focus(element: unknown): boolean {
  if (element instanceof HTMLElement) element.focus()
  return element instanceof HTMLElement
}
