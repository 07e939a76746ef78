import { useState } from 'preact/hooks'

/** A text that the browser remembers: for good, or with `sessionStorage` until the tab is closed. */
export function useKept(name: string, storage: Storage = localStorage): [string | null, (value: string) => void] {
  const key = `ninefold ${name}`
  const [value, setValue] = useState(() => storage.getItem(key))
  const keep = (next: string): void => {
    storage.setItem(key, next)
    setValue(next)
  }
  return [value, keep]
}
