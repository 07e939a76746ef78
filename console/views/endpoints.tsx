import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { rowAttributes } from '../keys.js'
import type { ListedEndpoint, OpenedEndpoint } from '../shared.js'
import { withQuery } from '../state/controls.js'
import { useMock } from '../state/mock.js'
import { linkTo, type Route, shiftTo } from '../state/route.js'
import { useAnswer } from '../state/use-answer.js'
import { passes } from '../text/format.js'
import { Badge, Empty, Facts, Method, toneOf } from '../widgets/labels.js'
import { Prose } from '../widgets/prose.js'
import { Search } from '../widgets/search.js'
import { PlaceButton } from '../widgets/source.js'
import { Split } from '../widgets/split.js'
import { Sender } from './sender.js'

export function EndpointsView({ params: { filter = '', status, endpoint } }: Pick<Route, 'params'>): VNode {
  const { endpoints } = useMock().overview
  const groups = useMemo(() => grouped(endpoints, filter, status), [endpoints, filter, status])
  const chosen = endpoints.find(({ name }) => name === endpoint)
  const shown = endpoint === undefined ? groups[0]?.[1][0] : chosen
  // There may be thousands of rows, which the mock's pulse does not change.
  const list = useMemo(() => {
    const stop = groups.some(([, members]) => shown && members.includes(shown)) ? shown : groups[0]?.[1][0]
    return groups.map(([group, members]) => (
      <section key={group}>
        <h2>{group}</h2>
        {members.map((each) => (
          <a
            key={each.name}
            href={linkTo('endpoints', { filter, status, endpoint: each.name })}
            title={`${each.path}\n${each.about} (${each.status})`}
            {...rowAttributes(each === shown, each === stop)}
          >
            <Method method={each.method} />
            <span class="path mono">{each.path.split(/(?=\/)/).map((segment) => [<wbr />, segment])}</span>
            <i class={`dot ${toneOf(each.status)}`} />
          </a>
        ))}
      </section>
    ))
  }, [groups, shown])
  if (endpoints.length === 0) {
    return (
      <Empty title="No endpoints">
        The contract states none, so every path answers 501.{' '}
        <a href={linkTo('contract', { part: 'endpoints' })}>See part 4</a>
      </Empty>
    )
  }
  const narrow = (changes: object): void => shiftTo(linkTo('endpoints', { filter, status, endpoint, ...changes }))
  return (
    <Split
      chosen={endpoint}
      back={linkTo('endpoints', { filter, status })}
      tools={
        <>
          <Search label="Filter the endpoints" value={filter} onSearch={(text) => narrow({ filter: text })} />
          <select
            aria-label="Standing"
            value={status ?? ''}
            onChange={({ currentTarget }) => narrow({ status: currentTarget.value })}
          >
            <option value="">all</option>
            <option>stated</option>
            <option>inferred</option>
            <option>open</option>
          </select>
        </>
      }
      list={groups.length > 0 ? list : <Empty title="No endpoint matches" />}
    >
      {shown && <Endpoint key={shown.name} listed={shown} />}
      {!shown && endpoint !== undefined && (
        <Empty title={`The contract has no ${endpoint}`}>Choose another from the list.</Empty>
      )}
    </Split>
  )
}

function grouped(endpoints: readonly ListedEndpoint[], filter: string, wanted?: string): [string, ListedEndpoint[]][] {
  const groups = new Map<string, ListedEndpoint[]>()
  for (const endpoint of endpoints) {
    const { name, about, group, status } = endpoint
    if ((wanted && status !== wanted) || !passes(filter, [name, about, group])) continue
    if (!groups.get(group)?.push(endpoint)) groups.set(group, [endpoint])
  }
  return [...groups]
}

function Endpoint({ listed }: { listed: ListedEndpoint }): VNode {
  const { name, method, path, about, status } = listed
  const { pulse } = useMock()
  const { value: opened } = useAnswer<OpenedEndpoint>(
    withQuery('GET console/endpoint', { endpoint: name }),
    pulse.contract,
  )
  return (
    <article class="stack">
      <header>
        <h2 class="mono">
          <Method method={method} /> {path}
        </h2>
        <div class="quiet">
          <Badge word={status} /> {about} {opened && <PlaceButton at={opened.at} />}
        </div>
      </header>
      {status === 'inferred' && (
        <p class="note guess">
          <strong>Why:</strong> {opened?.evidence.join(' ')}
        </p>
      )}
      {opened?.openIn && (
        <p class="note open">
          The contract leaves this open, in its{' '}
          <a href={linkTo('contract', { part: opened.openIn })}>{opened.openIn}</a>, so it changes no record. It answers
          with a sample if the contract describes one, and otherwise 501.
        </p>
      )}
      <Sender endpoint={listed} />
      {opened && <Description {...opened} />}
    </article>
  )
}

const Description = ({ description, facts, parameters }: OpenedEndpoint): VNode => (
  <>
    <h3>What the contract says</h3>
    {description && (
      <p class="prose">
        <Prose text={description} />
      </p>
    )}
    <Facts pairs={facts} />
    {parameters.length > 0 && (
      <div class="scrolls framed">
        <table>
          <thead>
            <tr>
              <th>Parameter</th>
              <th>Type</th>
              <th>Meaning</th>
            </tr>
          </thead>
          <tbody>
            {parameters.map((each) => (
              <tr key={each.in + each.name}>
                <td class="unbroken">
                  <code>{each.name}</code> <small>{each.required ? `${each.in}, required` : each.in}</small>
                </td>
                <td class="unbroken">{each.type}</td>
                <td class="quiet">
                  <Prose text={each.description} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    )}
  </>
)
