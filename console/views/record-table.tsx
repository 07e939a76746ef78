import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { rowAttributes } from '../keys.js'
import { type Json, own, type RecordPage, type ShownField } from '../shared.js'
import { counted, showValue } from '../text/format.js'

/** The address of the same view with some things changed. */
export type Linker = (changes: Readonly<Record<string, string | number>>) => string

const MOST_COLUMNS = 16
const LONGEST_CELL = 200

const LEADING = ['id', 'state']

/**
 * The id and the state, then the fields that some record on this page has. A field that the filter or the sort names is
 * always among them. Secrets are only in the opened record.
 */
function columnsOf({ fields, records, named }: RecordPage): ShownField[] {
  const leading = LEADING.flatMap((rule) => fields.filter(({ rules }) => rules.includes(rule)))
  const others = fields.filter((field) => !leading.includes(field) && !field.isSecret)
  const filled = others
    .filter(({ name }) => records.some(({ record }) => (own(record, name) ?? null) !== null))
    .slice(0, MOST_COLUMNS - leading.length)
  return [...leading, ...others.filter((field) => filled.includes(field) || named.includes(field.name))]
}

interface Props {
  readonly page: RecordPage
  /** The question that the page answers. Another one is shown from its top. */
  readonly question: string | undefined
  readonly sort: string | undefined
  readonly link: Linker
}

export function RecordTable({ page, question, sort, link }: Props): VNode {
  const columns = columnsOf(page)
  const frame = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    frame.current?.scrollTo({ top: 0 })
  }, [question, page.offset])
  return (
    <div ref={frame} class="scrolls grows">
      <table class="grid">
        <thead>
          <tr>
            {columns.map(({ name, entry }) => {
              const order = sort === name ? 'ascending' : sort === `-${name}` ? 'descending' : undefined
              const next = order === undefined ? name : order === 'ascending' ? `-${name}` : ''
              return (
                <th key={name} aria-sort={order} data-entry={entry}>
                  <a href={link({ sort: next, offset: 0 })}>{name}</a>
                </th>
              )
            })}
          </tr>
        </thead>
        <tbody>
          {page.records.map(({ key, record }, row) => (
            <tr key={JSON.stringify(key)}>
              {columns.map((field, column) => {
                const cell = <Cell field={field} value={own(record, field.name)} />
                return (
                  <td key={field.name} data-entry={field.entry}>
                    {column > 0 ? (
                      cell
                    ) : (
                      <a href={link(key)} {...rowAttributes(false, row === 0)}>
                        {cell}
                      </a>
                    )}
                  </td>
                )
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function Cell({ field: { rules, isLink, type }, value = null }: { field: ShownField; value: Json | undefined }): VNode {
  if (value === null) return <span class="quiet">–</span>
  if (Array.isArray(value) && value.some((item) => typeof item === 'object'))
    return <span class="quiet">{counted(value.length, 'item')}</span>
  const text = Array.isArray(value) ? value.join(', ') : showValue(value)
  if (rules.includes('state')) return <span class="badge accent">{text}</span>
  const isCode = rules.includes('id') || isLink || type === 'date-time' || typeof value === 'object'
  return <bdi class={isCode ? 'mono' : undefined}>{text.slice(0, LONGEST_CELL)}</bdi>
}
