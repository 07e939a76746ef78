import { createContext } from 'preact'
import { useContext, useState } from 'preact/hooks'
import type { Counts, Overview, Pulse } from '../shared.js'

/** What every view knows of the mock. */
export interface Mock {
  readonly overview: Overview
  readonly pulse: Pulse
  readonly counts: Counts
  /** The id of the caller as whom the page acts. Empty for none. */
  readonly caller: string
  refresh(): void
  /** Says briefly that something was done. */
  announce(message: string): void
}

export const MockContext = createContext<Mock | undefined>(undefined)

export const useMock = (): Mock => useContext(MockContext) as Mock

export interface Action {
  readonly busy: boolean
  readonly error: unknown
  /** Does `work`, unless some is under way. The text that it gives is announced. */
  run(work: () => Promise<string | undefined>): void
}

export function useAction(): Action {
  const { refresh, announce } = useMock()
  const [{ busy, error }, setProgress] = useState<{ busy: boolean; error?: unknown }>({ busy: false })
  const run = async (work: () => Promise<string | undefined>): Promise<void> => {
    if (busy) return
    setProgress({ busy: true })
    try {
      const message = await work()
      setProgress({ busy: false })
      if (message) announce(message)
    } catch (failure) {
      setProgress({ busy: false, error: failure })
    }
    refresh()
  }
  return { busy, error, run }
}
