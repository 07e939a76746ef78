import { createContext } from 'preact'
import { useContext, useRef, useState } from 'preact/hooks'
import type { Counts, Overview, Pulse } from '../shared.js'
import { Refused } from './controls.js'

/** What every view knows of the mock. */
export interface Mock {
  readonly overview: Overview
  readonly pulse: Pulse
  readonly counts: Counts
  /** The id of the caller as whom the page acts. Empty for none. */
  readonly caller: string
  refresh(): void
  /** Says briefly that something was done. An empty message takes back the last. */
  announce(message: string): void
}

export const MockContext = createContext<Mock | undefined>(undefined)

export const useMock = (): Mock => useContext(MockContext) as Mock

export interface Action {
  readonly busy: boolean
  readonly error: unknown
  /** Does `work`, unless some is under way. The text that it gives is announced. */
  run(work: () => Promise<string | undefined>): void
  /** Forgets the error. */
  clear(): void
}

export function useAction(): Action {
  const { pulse, refresh, announce } = useMock()
  const [{ busy, error, contract }, setProgress] = useState<{ busy: boolean; error?: unknown; contract?: string }>({
    busy: false,
  })
  // A second press can come before the first is drawn.
  const isRunning = useRef(false)
  const run = async (work: () => Promise<string | undefined>): Promise<void> => {
    if (isRunning.current) return
    isRunning.current = true
    setProgress({ busy: true })
    announce('')
    try {
      announce((await work()) ?? '')
      setProgress({ busy: false })
    } catch (failure) {
      setProgress({ busy: false, error: failure, contract: pulse.contract })
    }
    isRunning.current = false
    refresh()
  }
  // Once the contract is edited, a refusal's line may be another rule's.
  const isOutdated = error instanceof Refused && error.at !== undefined && contract !== pulse.contract
  return { busy, error: isOutdated ? undefined : error, run, clear: () => setProgress({ busy }) }
}
