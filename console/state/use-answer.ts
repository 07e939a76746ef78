import { useEffect, useRef, useState } from 'preact/hooks'
import { ask } from './controls.js'

export interface Answer<T> {
  readonly value?: T
  readonly error?: unknown
}

/**
 * A control's answer, asked for again when `stamp` changes. The last one stays until the next has come, and only one
 * question is under way at a time, so a slow one is not piled on.
 */
export function useAnswer<T>(control: string | undefined, stamp?: string | number): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({})
  const last = useRef(Promise.resolve())
  useEffect(() => {
    let isWanted = true
    last.current = last.current.then(async () => {
      if (!isWanted || control === undefined) return
      await ask<T>(control).then(
        (value) => setAnswer({ value }),
        (error) => setAnswer(({ value }) => ({ value, error })),
      )
    })
    return () => {
      isWanted = false
    }
  }, [control, stamp])
  return answer
}
