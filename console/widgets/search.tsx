import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'

/** Long enough that a word is not searched for letter by letter. */
const PAUSE = 150

interface Props {
  readonly label: string
  readonly placeholder?: string
  readonly value: string
  readonly onSearch: (text: string) => void
}

export function Search({ label, placeholder = label, value, onSearch }: Props): VNode {
  const [typed, setTyped] = useState(value)
  const latest = useRef({ onSearch, asked: value })
  latest.current.onSearch = onSearch
  useEffect(() => {
    // Only a change from elsewhere replaces the text: more may have been typed since this one was asked for.
    if (value !== latest.current.asked) setTyped(value)
    latest.current.asked = value
  }, [value])
  useEffect(() => {
    if (typed === latest.current.asked) return
    const timer = setTimeout(() => {
      latest.current.asked = typed
      latest.current.onSearch(typed)
    }, PAUSE)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      spellcheck={false}
      value={typed}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  )
}
