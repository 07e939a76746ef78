import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { rowAttributes } from '../keys.js'
import type { RecordPage } from '../shared.js'
import { ask, withQuery } from '../state/controls.js'
import { useAction, useMock } from '../state/mock.js'
import { linkTo, type Route, shiftTo } from '../state/route.js'
import { useAnswer } from '../state/use-answer.js'
import { counted, showCount } from '../text/format.js'
import { Empty } from '../widgets/labels.js'
import { Search } from '../widgets/search.js'
import { Trouble } from '../widgets/trouble.js'
import { stateFilter } from './diagram.js'
import { NewRecord, OpenRecord } from './record.js'
import { type Linker, RecordTable } from './record-table.js'

/** A few are in the contract's order. More are easier to find by name. */
const FEW = 12

export function RecordsView({ params }: Pick<Route, 'params'>): VNode {
  const { overview, counts } = useMock()
  const list = useRef<HTMLElement>(null)
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [params.resource])
  const names = overview.resources.length > FEW ? overview.resources.toSorted() : overview.resources
  const resource = params.resource ?? names[0]
  if (resource === undefined || names.length === 0) {
    return (
      <Empty title="No resources">
        The contract states none, so there is nothing to store.{' '}
        <a href={linkTo('contract', { part: 'resources' })}>See part 2</a>
      </Empty>
    )
  }
  const stop = names.includes(resource) ? resource : names[0]
  const totals = new Map(counts.map((each) => [each.resource, each.total]))
  return (
    <div class="records">
      <nav ref={list} class="list" aria-label="Resources" data-rows>
        {names.map((name) => (
          <a
            key={name}
            href={linkTo('records', { resource: name })}
            {...rowAttributes(name === resource, name === stop)}
          >
            <span class="grows" title={name}>
              {name}
            </span>
            <small>{showCount(totals.get(name) ?? 0)}</small>
          </a>
        ))}
      </nav>
      <Browser key={resource} resource={resource} params={params} />
    </div>
  )
}

function Browser({ resource, params }: { resource: string } & Pick<Route, 'params'>): VNode {
  const { pulse } = useMock()
  const { filter = '', sort, offset, open, id, tenant = '', owner = '' } = params
  const question = { resource, filter, sort, offset }
  const asked = withQuery('GET console/records', question)
  const { value: answer, error, control } = useAnswer<RecordPage>(asked, pulse.records)
  // The rows of an earlier answer do not stay under a failure.
  const page = error === undefined && !answer?.notUnderstood ? answer : undefined
  const fields = answer?.fields
  const link: Linker = (changes) => linkTo('records', { ...question, ...changes })
  const close = (): void => shiftTo(link({}))
  const number = fields?.find(({ entry, rules }) => entry === 'number' && rules[0] !== 'id')?.name
  return (
    <section class="browser" aria-label={resource} aria-busy={control !== asked} data-rows>
      <div class="tools">
        <Search
          label="Filter the records"
          placeholder={`Filter by any text, or as ${number === undefined ? 'field=value' : `${number}>100`}`}
          value={filter}
          onSearch={(text) => shiftTo(link({ filter: text, offset: 0 }))}
        />
        <a class="button primary" href={link({ open: 'new' })}>
          New {resource}
        </a>
      </div>
      <StateFilters resource={resource} filter={filter} link={link} />
      <Trouble error={error ?? answer?.notUnderstood} />
      {page && page.visibleIf.length > 0 && (
        <p class="aside">
          <small>
            All records are shown here. A caller has only those for which{' '}
            <code>{page.visibleIf.map((row) => `(${row})`).join(' && ')}</code>.
          </small>
        </p>
      )}
      {page && page.records.length > 0 && <RecordTable page={page} question={control} sort={sort} link={link} />}
      {page?.records.length === 0 && (
        <Empty title={filter ? 'No record passes this filter' : `No ${resource} yet`}>
          {/(?<![!<>])=/.test(filter) &&
            'After =, write the whole value in its letter case, and in quotes if it has a space. '}
          {filter ? <a href={linkTo('records', { resource })}>Show all</a> : <FillOffer />}
        </Empty>
      )}
      {page && page.records.length > 0 && <Pager page={page} link={link} />}
      {fields && open === 'new' && <NewRecord resource={resource} fields={fields} onClose={close} />}
      {fields && id !== undefined && (
        <OpenRecord
          key={JSON.stringify([id, tenant, owner])}
          resource={resource}
          recordKey={{ id, tenant, owner }}
          fields={fields}
          onClose={close}
        />
      )}
    </section>
  )
}

function FillOffer(): VNode {
  const { run, error, busy } = useAction()
  const fill = (): void =>
    run(() => ask<number>('POST console/fill').then((added) => `Added ${counted(added, 'record')}.`))
  return (
    <>
      Make one here or through the endpoints, or start the mock with <code>--fill 10</code>.
      <span class="offer">
        <button type="button" disabled={busy} onClick={fill}>
          Fill the empty lists
        </button>
      </span>
      <Trouble error={error} />
    </>
  )
}

function StateFilters({ resource, filter, link }: { resource: string; filter: string; link: Linker }): VNode | null {
  const { overview, counts } = useMock()
  const machine = overview.machines.find((each) => each.resource === resource)
  const states = counts.find((each) => each.resource === resource)?.states
  if (!machine || !states) return null
  return (
    <div class="pills">
      {states.map(([state, count]) => {
        const term = stateFilter(machine.field, state)
        return (
          <a
            key={state}
            href={link({ filter: filter === term ? '' : term, offset: 0 })}
            aria-current={filter === term || undefined}
          >
            {state} <small>{showCount(count)}</small>
          </a>
        )
      })}
    </div>
  )
}

function Pager({ page: { offset, size, total, records }, link }: { page: RecordPage; link: Linker }): VNode {
  const turn = (label: string, to: number, isPossible: boolean): VNode => (
    <button type="button" data-repeats disabled={!isPossible} onClick={() => shiftTo(link({ offset: to }))}>
      {label}
    </button>
  )
  return (
    <footer class="tools">
      <span class="grows quiet">
        {showCount(offset + 1)}–{showCount(offset + records.length)} of {showCount(total)}
      </span>
      {turn('Previous', Math.max(0, offset - size), offset > 0)}
      {turn('Next', offset + size, offset + size < total)}
    </footer>
  )
}
