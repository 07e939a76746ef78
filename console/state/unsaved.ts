import { useLayoutEffect, useRef } from 'preact/hooks'

/** The forms that hold something typed and not yet saved. */
const unsaved = new Set<object>()

/** Whether what is on the page may go. If that would drop an edit, the user is asked. */
export const mayLeave = (): boolean => unsaved.size === 0 || confirm('Discard what you have typed? It is not saved.')

/** Has the browser ask before a reload, or a move to another site, drops an edit. */
export function guardUnloading(): void {
  addEventListener('beforeunload', (event) => {
    if (unsaved.size > 0) event.preventDefault()
  })
}

/** Guards a form while `isUnsaved`. The function lifts the guard at once, for a form that closes when it is saved. */
export function useUnsaved(isUnsaved: boolean): () => void {
  const form = useRef(null)
  const release = (): void => void unsaved.delete(form)
  useLayoutEffect(() => {
    if (isUnsaved) unsaved.add(form)
    return release
  }, [isUnsaved])
  return release
}
