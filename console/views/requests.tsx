import type { VNode } from 'preact'
import { rowAttributes } from '../keys.js'
import type { Json, OpenedRequest, RequestRow } from '../shared.js'
import { withQuery } from '../state/controls.js'
import { useMock } from '../state/mock.js'
import { linkTo, type Route, shiftTo } from '../state/route.js'
import { useAnswer } from '../state/use-answer.js'
import { passes, showTime, showValue } from '../text/format.js'
import { JsonView } from '../widgets/code.js'
import { Badge, Empty, Facts, Method, Status, showStatus, toneOfStatus } from '../widgets/labels.js'
import { Search } from '../widgets/search.js'
import { PlaceButton, Rule } from '../widgets/source.js'
import { Split } from '../widgets/split.js'
import { Trouble } from '../widgets/trouble.js'

const KEPT_AT_END = 9

/** A request's path and query, decoded so that they can be read and searched. */
function targetOf({ path, query }: Pick<RequestRow, 'path' | 'query'>): string {
  const pairs = Object.entries(query ?? {}).flatMap(([name, values]) =>
    [values].flat().map((value) => `${name}=${value}`),
  )
  return pairs.length === 0 ? path : `${path}?${pairs.join('&')}`
}

export function RequestsView({ params: { filter = '', refused, request } }: Pick<Route, 'params'>): VNode | null {
  const { pulse } = useMock()
  const { value: all } = useAnswer<RequestRow[]>('GET console/requests', `${pulse.requests} ${pulse.records}`)
  if (!all) return null
  if (all.length === 0 && request === undefined) {
    return (
      <Empty title="No requests yet">
        Each one is shown here as it comes, with the rule behind any refusal. Call <code>{location.origin}</code>, or{' '}
        <a href={linkTo('endpoints')}>send an example</a>.
      </Empty>
    )
  }
  const rows = all
    .filter(({ status }) => !refused || toneOfStatus(status) !== 'good')
    .filter((row) =>
      passes(filter, [row.method, targetOf(row), showStatus(row.status), row.caller, row.reason, row.id]),
    )
    .reverse()
  const shown = request ?? rows[0]?.key
  const stop = rows.find(({ key }) => key === shown) ?? rows[0]
  const link = (changes: object): string => linkTo('requests', { filter, refused, ...changes })
  return (
    <Split
      chosen={request}
      back={link({})}
      tools={
        <>
          <Search label="Filter the requests" value={filter} onSearch={(text) => shiftTo(link({ filter: text }))} />
          <button
            type="button"
            aria-pressed={Boolean(refused)}
            onClick={() => shiftTo(link({ refused: refused ? '' : 'only' }))}
          >
            Refused
          </button>
        </>
      }
      list={
        <>
          {rows.map((row) => (
            <a key={row.key} href={link({ request: row.key })} {...rowAttributes(row.key === shown, row === stop)}>
              <Status status={row.status} />
              <Method method={row.method} />
              <Target text={targetOf(row)} />
              <small>{showTime(row.time)}</small>
              {row.reason && <small class="under">{row.reason}</small>}
            </a>
          ))}
          {rows.length === 0 && <Empty title="No request matches" />}
        </>
      }
    >
      {shown !== undefined && <Details requestKey={shown} />}
    </Split>
  )
}

/** A target that is too long loses its middle, since its end is often all that tells two rows apart. */
const Target = ({ text }: { text: string }): VNode => (
  <span class="target mono" title={text}>
    <span>{text.slice(0, -KEPT_AT_END)}</span>
    <span>{text.slice(-KEPT_AT_END)}</span>
  </span>
)

function Details({ requestKey: key }: { requestKey: string }): VNode {
  const { value: request, error } = useAnswer<OpenedRequest>(
    withQuery('GET console/request', { key }),
    useMock().pulse.data,
  )
  if (!request || error) return <Trouble error={error} />
  const { method, path, status, source, milliseconds, endpoint, reply } = request
  return (
    <article class="stack">
      <header>
        <h2 class="mono">
          <Method method={method} /> {path}
        </h2>
        <div class="quiet">
          <Status status={status} /> {source && <Badge word={source} />} {milliseconds} ms, at {showTime(request.time)}
        </div>
      </header>
      <Refusal {...request} />
      <Facts
        pairs={[
          ['Endpoint', endpoint && <a href={linkTo('endpoints', { endpoint })}>{endpoint}</a>],
          ['Caller', request.caller],
          ['Version', request.version],
          ['Request id', request.id],
          ...pairsOf(request.query).map(([name, value]) => [`?${name}`, value] as const),
        ]}
      />
      <Message title="Request" {...request} />
      {request.body === undefined && Number(new Map(pairsOf(request.headers)).get('content-length')) > 0 && (
        <p class="quiet">Its body was not read.</p>
      )}
      {status !== 0 && <Message title="Reply" {...reply} />}
    </article>
  )
}

const pairsOf = (object: Json): [string, string][] =>
  Object.entries(object ?? {}).map(([name, value]) => [name, showValue(value)])

const Message = ({ title, headers, body }: { title: string; headers: Json; body?: Json }): VNode => (
  <>
    <h3>{title}</h3>
    {body !== undefined && <JsonView value={body} />}
    <details open={body === undefined}>
      <summary>Headers</summary>
      <Facts pairs={pairsOf(headers)} />
    </details>
  </>
)

/** Why a request was refused, if it was, and by which line of the contract. */
export function Refusal({ reason, cause, refusedBy, status }: OpenedRequest): VNode | null {
  if (reason === undefined) return null
  return (
    <div class={toneOfStatus(status) === 'bad' ? 'note bad' : 'note open'}>
      <div>
        <strong>{cause ?? reason}</strong> {refusedBy && <PlaceButton at={refusedBy.line.at} kept={refusedBy} />}
      </div>
      {refusedBy && <Rule excerpt={refusedBy.line} />}
    </div>
  )
}
