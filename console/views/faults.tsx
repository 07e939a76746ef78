import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import type { ShownFault } from '../shared.js'
import { ask, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { counted } from '../text/format.js'
import { Form } from '../widgets/form.js'
import { Trouble } from '../widgets/trouble.js'

const EFFECTS = { status: 'Answer with a status', drop: 'Drop the connection', delay: 'Only delay' }

function showFault({ status, delay, drop, times }: ShownFault): string {
  const effects = [delay && `waits ${delay}`, drop ? 'drops the connection' : status && `answers ${status}`]
  return `${effects.filter(Boolean).join(', then ')}, ${times ? `for ${counted(times, 'more request')}` : 'until cleared'}`
}

export function Faults(): VNode {
  const { overview, pulse } = useMock()
  const { run, error } = useAction()
  const [effect, setEffect] = useState('status')
  const names = useId()
  const inject = (text: (name: string) => string): void =>
    run(async () => {
      await ask('POST faults', {
        endpoint: text('endpoint') || undefined,
        status: Number(text('status')) || undefined,
        delay: text('delay') || undefined,
        drop: effect === 'drop' || undefined,
        times: Number(text('times')) || undefined,
      })
      return 'Injected the fault.'
    })
  const remove = ({ id }: ShownFault): void =>
    run(() => ask(withQuery('DELETE console/fault', { id })).then(() => 'Removed the fault.'))
  return (
    <section class="card stack" aria-label="Faults">
      <h2>Faults</h2>
      <p class="quiet">See how a client takes a failure. A request that meets a status or a drop changes nothing.</p>
      <Form class="row labelled" onSubmit={inject}>
        <label class="grows">
          Endpoint
          <input type="text" name="endpoint" list={names} placeholder="Every endpoint" autocomplete="off" />
        </label>
        <datalist id={names}>
          {[...overview.endpoints.map(({ name }) => name), ...overview.tokenPaths].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <label>
          Effect
          <select value={effect} onChange={({ currentTarget }) => setEffect(currentTarget.value)}>
            {Object.entries(EFFECTS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label>
          Status
          <input type="number" name="status" min={200} max={599} defaultValue="503" disabled={effect !== 'status'} />
        </label>
        <label>
          Delay
          <input type="text" name="delay" placeholder={effect === 'delay' ? '2s' : 'None'} size={6} />
        </label>
        <label>
          Times
          <input type="number" name="times" min={1} placeholder="Always" />
        </label>
        <button type="submit" class="primary">
          Inject
        </button>
      </Form>
      <Trouble error={error} />
      {pulse.faults.length > 1 && <p class="quiet">A request meets only the first of these that matches it.</p>}
      {pulse.faults.map((fault) => (
        <div key={fault.id} class={fault.isCovered ? 'note plain injected' : 'note bad injected'}>
          <p class="grows">
            <strong class="mono">{fault.endpoint ?? 'Every endpoint'}</strong> {showFault(fault)}.
            {fault.isCovered && ' No request meets this until one above it is removed.'}
          </p>
          <button type="button" class="bare" onClick={() => remove(fault)}>
            Remove
          </button>
        </div>
      ))}
      {pulse.faults.length > 0 && (
        <button type="button" onClick={() => run(() => ask('DELETE faults').then(() => 'Cleared the faults.'))}>
          Clear the faults
        </button>
      )}
    </section>
  )
}
