import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { type Counts, messageOf, type Overview, type Pulse, type ShownCaller } from './shared.js'
import { Shell } from './shell.js'
import { MockContext } from './state/mock.js'
import { useAnswer } from './state/use-answer.js'
import { useKept } from './state/use-kept.js'
import { usePulse } from './state/use-pulse.js'
import { Unlock } from './views/unlock.js'
import { Dialog } from './widgets/dialog.js'
import { Empty } from './widgets/labels.js'

const ANNOUNCED_FOR = 3000

export function App(): VNode | null {
  const [{ pulse, trouble }, refresh] = usePulse()
  const unlock = trouble?.status === 401 && <Unlock onToken={refresh} />
  if (pulse) {
    // A restart may change the token. The page stays below the question, with whatever has been typed in it.
    return (
      <>
        <Connected pulse={pulse} isLost={trouble !== undefined} refresh={refresh} />
        {unlock && (
          <Dialog title="The token has changed" onClose={refresh}>
            {unlock}
          </Dialog>
        )}
      </>
    )
  }
  if (unlock) return unlock
  return trouble ? <Empty title="No mock answers">{trouble.message}</Empty> : null
}

function Connected({ pulse, isLost, refresh }: { pulse: Pulse; isLost: boolean; refresh: () => void }): VNode | null {
  const { value: overview, error } = useAnswer<Overview>('GET console/overview', pulse.contract)
  const { value: counts = [] } = useAnswer<Counts>('GET console/counts', pulse.records)
  const { value: callers } = useAnswer<readonly ShownCaller[]>('GET console/callers', pulse.records)
  const [chosen, chooseCaller] = useKept('caller')
  const [announced, setAnnounced] = useState<{ message: string }>()
  useEffect(() => {
    const timer = setTimeout(() => setAnnounced(undefined), ANNOUNCED_FOR)
    return () => clearTimeout(timer)
  }, [announced])
  if (!overview) return error ? <Empty title="The contract cannot be shown">{messageOf(error)}</Empty> : null

  if (!callers) return null
  // A user's name here gains its organisation when it joins one.
  const known = callers.find(({ id }) => id === chosen) ?? callers.find(({ id }) => id.startsWith(`${chosen} in `))
  const caller = chosen === '' ? '' : ((known ?? callers[0])?.id ?? '')
  const announce = (message: string): void => setAnnounced({ message })
  return (
    <MockContext.Provider value={{ overview, pulse, counts, caller, refresh, announce }}>
      <Shell callers={callers} isLost={isLost} onCaller={chooseCaller} />
      <output class="toast">{announced?.message}</output>
    </MockContext.Provider>
  )
}
