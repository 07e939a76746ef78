import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { rowAttributes } from '../keys.js'
import type { DeclaredWebhooks, ShownDelivery, ShownEvent } from '../shared.js'
import { ask, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { linkTo, type Route, shiftTo } from '../state/route.js'
import { useAnswer } from '../state/use-answer.js'
import { counted, passes, showDay, showTime } from '../text/format.js'
import { Countdown, useNow } from '../widgets/clock.js'
import { JsonView } from '../widgets/code.js'
import { Badge, Empty } from '../widgets/labels.js'
import { Search } from '../widgets/search.js'
import { Split } from '../widgets/split.js'
import { Trouble } from '../widgets/trouble.js'
import { SendWebhook } from './send-webhook.js'

export function EventsView({ params }: Pick<Route, 'params'>): VNode {
  const { pulse } = useMock()
  const [isSending, setSending] = useState(false)
  const { value: declared } = useAnswer<DeclaredWebhooks>('GET webhooks', `${pulse.contract} ${isSending}`)
  const sender = Boolean(declared?.webhooks.length) && (
    <button type="button" aria-label="Send a webhook" onClick={() => setSending(true)}>
      Send…
    </button>
  )
  return (
    <>
      <Events params={params} sender={sender} />
      {isSending && declared && <SendWebhook declared={declared} onClose={() => setSending(false)} />}
    </>
  )
}

function Events({
  params: { filter = '', event },
  sender,
}: Pick<Route, 'params'> & { sender: VNode | false }): VNode | null {
  const { overview, pulse } = useMock()
  // The end of an attempt is not in the pulse, so this asks each second.
  const second = Math.floor(useNow() / 1000)
  const { value: all } = useAnswer<ShownEvent[]>('GET console/events', `${pulse.records} ${second}`)
  if (!all) return null
  if (all.length === 0) {
    const types = overview.parts.find(({ name }) => name === 'events')?.facts.total ?? 0
    return (
      <Empty title={types > 0 ? 'No events yet' : 'No events'}>
        {types > 0 ? 'Each one is shown here as it is raised, with its deliveries. ' : 'The contract states none. '}
        <a href={linkTo('contract', { part: 'events' })}>See part 6</a>
        {sender && <span class="offer">{sender}</span>}
      </Empty>
    )
  }
  const rows = all.filter((each) => passes(filter, [each.id, each.type, each.about, ...statesOf(each)]))
  const chosen = all.find(({ id }) => id === event)
  const shown = event === undefined ? rows[0] : chosen
  const stop = rows.find((row) => row === shown) ?? rows[0]
  return (
    <Split
      chosen={event}
      back={linkTo('events', { filter })}
      tools={
        <>
          <Search
            label="Filter the events"
            value={filter}
            onSearch={(text) => shiftTo(linkTo('events', { filter: text }))}
          />
          {sender}
        </>
      }
      list={
        <>
          {rows.map((row) => (
            <a
              key={row.id}
              href={linkTo('events', { filter, event: row.id })}
              {...rowAttributes(row === shown, row === stop)}
            >
              <strong class="grows mono">{row.type}</strong>
              {statesOf(row).map((state) => (
                <Badge key={state} word={state} />
              ))}
              <small>{showTime(row.time)}</small>
              <small class="under">{row.about}</small>
            </a>
          ))}
          {rows.length === 0 && <Empty title="No event matches" />}
        </>
      }
    >
      {shown && <Details key={shown.id} {...shown} />}
      {!shown && event !== undefined && (
        <Empty title="This event is no longer in the log">Choose another from the list.</Empty>
      )}
    </Split>
  )
}

const statesOf = ({ deliveries }: ShownEvent): string[] => [...new Set(deliveries.map(({ state }) => state))]

const Details = ({ id, type, time, body, deliveries }: ShownEvent): VNode => (
  <article class="stack">
    <header>
      <h2 class="mono">{type}</h2>
      <p class="quiet">
        <code>{id}</code> on {showDay(time)} at {showTime(time)}
      </p>
    </header>
    <h3>Deliveries</h3>
    {deliveries.length === 0 && (
      <p class="quiet">
        None is on record. An event goes to each subscription that asks for its type and may read its record, but not to
        one that <code>--fill</code> made.
      </p>
    )}
    {deliveries.map((delivery) => (
      <Delivery key={delivery.id} event={id} {...delivery} />
    ))}
    <h3>Body</h3>
    <JsonView value={body} />
  </article>
)

function Delivery({ event, id, url, state, attempts, outcome, due }: ShownDelivery & { event: string }): VNode {
  const { run, error } = useAction()
  const resend = (): void =>
    run(() => ask(withQuery('POST console/resend', { event, delivery: id })).then(() => 'Sent again.'))
  return (
    <>
      <div class="delivery framed">
        <Badge word={state} />
        <div class="grows">
          <code>{url ?? 'The subscription has been deleted.'}</code>
          <small>
            {[counted(attempts, 'attempt'), outcome].filter(Boolean).join(' · ')} ·{' '}
            {state === 'cancelled' && 'the subscription was deleted at '}
            {state === 'pending' ? (
              <>
                next <Countdown to={due} />
              </>
            ) : (
              showTime(due)
            )}
          </small>
        </div>
        <button type="button" disabled={url === undefined || state === 'cancelled'} onClick={resend}>
          Resend
        </button>
      </div>
      <Trouble error={error} />
    </>
  )
}
