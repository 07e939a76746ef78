import { useEffect, useState } from 'preact/hooks'
import type { Pulse } from '../shared.js'
import { ask, Refused } from './controls.js'

const BEAT = 700

export interface Link {
  readonly pulse?: Pulse
  /** Why the last beat was missed. */
  readonly trouble?: Refused
}

/** Follows the mock while the page is seen. The function takes the pulse at once. */
export function usePulse(): [Link, () => void] {
  const [link, setLink] = useState<Link>({})
  const [round, setRound] = useState(0)
  useEffect(() => {
    let isOver = false
    let timer: number | undefined
    const beat = async (): Promise<void> => {
      const next = await ask<Pulse>('GET console/pulse').then(
        (pulse): Link => ({ pulse }),
        (error): Link => ({ trouble: error instanceof Refused ? error : new Refused(0, {}) }),
      )
      if (isOver) return
      setLink((last) => (isSame(last, next) ? last : { pulse: last.pulse, ...next }))
      // A refusal would only be repeated, and each is a line in the mock's log.
      if (!next.trouble?.status && !document.hidden) timer = setTimeout(beat, BEAT)
    }
    const wake = (): void => setRound((count) => count + 1)
    document.addEventListener('visibilitychange', wake)
    void beat()
    return () => {
      isOver = true
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', wake)
    }
  }, [round])
  return [link, () => setRound((count) => count + 1)]
}

const isSame = (last: Link, next: Link): boolean =>
  !last.trouble && !next.trouble && JSON.stringify(last.pulse) === JSON.stringify(next.pulse)
