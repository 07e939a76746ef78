import { useEffect, useState } from 'preact/hooks'
import type { Pulse } from '../shared.js'
import { ask, Refused } from './controls.js'

const BEAT = 700

/** The wait after a refusal, since each may be a line in a log. */
const SLOW_BEAT = 3000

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
      // Only the user can mend a wrong token. Any other refusal may end, as when a proxy finds the mock again.
      const status = next.trouble?.status
      if (status !== 401 && !document.hidden) timer = setTimeout(beat, status ? SLOW_BEAT : BEAT)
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
