import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useMock } from '../state/mock.js'
import { roughly } from '../text/format.js'

/** The time by the mock's clock. Whatever uses it is drawn again each second. */
export function useNow(): number {
  const { pulse } = useMock()
  const [, setTicks] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000)
    return () => clearInterval(timer)
  }, [])
  return Date.now() + pulse.ahead
}

export const Countdown = ({ to }: { to: number }): VNode => <>in {roughly(to - useNow())}</>
