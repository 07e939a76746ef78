import { useState } from 'preact/hooks'

/** A choice that the browser remembers. */
export function useKept(name: string): [string | null, (value: string) => void] {
  const key = `ninefold ${name}`
  const [value, setValue] = useState(() => localStorage.getItem(key))
  const keep = (next: string): void => {
    localStorage.setItem(key, next)
    setValue(next)
  }
  return [value, keep]
}
