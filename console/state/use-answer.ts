import { useEffect, useRef, useState } from 'preact/hooks'
import { ask, Refused } from './controls.js'

/** A question is not asked again for this many times as long as it took, so that watching a busy mock leaves it free. */
const REST = 2

/** The wait before a question is asked again that the mock did not answer. */
const RETRY_AFTER = 2000

const pause = (duration: number): Promise<void> | undefined =>
  duration > 0 ? new Promise((resolve) => setTimeout(resolve, duration)) : undefined

export interface Answer<T> {
  readonly value?: T
  readonly error?: unknown
  /** The question that it answers, which may be an earlier one. */
  readonly control?: string
}

/**
 * A control's answer, asked for again when `stamp` changes. The last one stays until the next has come, and only one
 * question is under way at a time, so a slow one is not piled on.
 */
export function useAnswer<T>(control: string, stamp?: string | number): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({})
  const [retries, setRetries] = useState(0)
  const last = useRef(Promise.resolve())
  const rested = useRef({ control, at: 0 })
  useEffect(() => {
    let isWanted = true
    last.current = last.current.then(async () => {
      if (rested.current.control === control) await pause(rested.current.at - performance.now())
      if (!isWanted) return
      const began = performance.now()
      await ask<T>(control).then(
        (value) => setAnswer({ value, control }),
        (error) => setAnswer(({ value }) => ({ value, error, control })),
      )
      rested.current = { control, at: performance.now() + (performance.now() - began) * REST }
    })
    return () => {
      isWanted = false
    }
  }, [control, stamp, retries])
  useEffect(() => {
    const { error } = answer
    if (error === undefined || (error instanceof Refused && error.isFinal)) return
    const timer = setTimeout(() => setRetries((count) => count + 1), RETRY_AFTER)
    return () => clearTimeout(timer)
  }, [answer])
  return answer
}
