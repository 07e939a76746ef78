import type { VNode } from 'preact'
import type { ShownMachine } from '../shared.js'
import { useMock } from '../state/mock.js'
import { linkTo } from '../state/route.js'
import { counted } from '../text/format.js'
import { Badge, Empty } from '../widgets/labels.js'
import { PlaceButton } from '../widgets/source.js'
import { Diagram } from './diagram.js'

export function StatesView(): VNode {
  const { machines, parts } = useMock().overview
  const state = parts.find(({ name }) => name === 'states')?.state
  if (machines.length === 0) {
    return (
      <Empty title="No state machines">
        {state === 'none' ? 'The contract says that there are none. ' : 'The contract states none. '}
        <a href={linkTo('contract', { part: 'states' })}>See part 3</a>
      </Empty>
    )
  }
  return (
    <div class="page">
      {machines.map((machine) => (
        <Machine key={machine.resource} machine={machine} isInferred={state === 'inferred'} />
      ))}
    </div>
  )
}

function Machine({ machine, isInferred }: { machine: ShownMachine; isInferred: boolean }): VNode {
  const { resource, field, transitions } = machine
  const count = useMock().counts.find((each) => each.resource === resource)
  return (
    <section class="card machine" aria-label={resource}>
      <header>
        <h2>{resource}</h2>
        <code class="quiet">{field}</code>
        {isInferred && <Badge word="inferred" />}
        {count && <a href={linkTo('records', { resource })}>{counted(count.total, 'record')}</a>}
      </header>
      {machine.states.length > 0 && <Diagram machine={machine} counts={new Map(count?.states)} />}
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              {['Move', 'From', 'To', 'When', 'Then', 'Written at'].map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {transitions.map(({ from, move, to, open, after, onlyIf, sets, handler, effects, at }) => (
              <tr>
                <td>
                  <strong>{move}</strong> {open && <Badge word="open" />}
                </td>
                <td>{from.join(', ')}</td>
                <td>{to}</td>
                <td>
                  {after && `after ${after} `}
                  {onlyIf && <code>{onlyIf}</code>}
                </td>
                <td>
                  {sets && <code>{sets}</code>}
                  {handler && (
                    <div>
                      the handler <code>{handler}</code>
                    </div>
                  )}
                  {effects.map((effect) => (
                    <div key={effect}>{effect}</div>
                  ))}
                </td>
                <td>{at ? <PlaceButton at={at} /> : <small>inferred</small>}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  )
}
