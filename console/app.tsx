import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { Counts, Overview, Pulse, ShownCaller } from './shared.js'
import { Shell } from './shell.js'
import { MockContext } from './state/mock.js'
import { useAnswer } from './state/use-answer.js'
import { useKept } from './state/use-kept.js'
import { usePulse } from './state/use-pulse.js'
import { Unlock } from './views/unlock.js'
import { Empty } from './widgets/labels.js'

const ANNOUNCED_FOR = 3000

export function App(): VNode | null {
  const [{ pulse, trouble }, refresh] = usePulse()
  if (trouble?.status === 401) return <Unlock onToken={refresh} />
  if (pulse) return <Connected pulse={pulse} isLost={trouble !== undefined} refresh={refresh} />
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
  if (!overview) return error ? <Empty title="The contract cannot be shown">The mock’s log says why.</Empty> : null

  if (!callers) return null
  const caller = chosen === '' ? '' : ((callers.find(({ id }) => id === chosen) ?? callers[0])?.id ?? '')
  const announce = (message: string): void => setAnnounced({ message })
  return (
    <MockContext.Provider value={{ overview, pulse, counts, caller, refresh, announce }}>
      <Shell callers={callers} isLost={isLost} onCaller={chooseCaller} />
      <output class="toast">{announced?.message}</output>
    </MockContext.Provider>
  )
}
