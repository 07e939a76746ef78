import { suggest } from '../../base/nearest.js'
import { ACTIONS } from '../../model/endpoints.js'
import { ifStated, OPEN, type OrOpen } from '../../model/open.js'
import { fieldWith, type Resource, type Shape } from '../../model/resources.js'
import type { After, StateMachine, Transition } from '../../model/states.js'
import type { Report } from '../diagnostics/report.js'
import { waitsForShapes } from './actions.js'
import { type Cell, isOpenCell } from './cell.js'
import { type Codes, readExpression, readGuard, readSets } from './expressions.js'
import { resolved } from './field-type.js'
import { itemsOf, namesIn } from './items.js'
import { define, resourceNamed } from './names.js'
import { unquoted } from './quotes.js'
import { RowReader } from './row-reader.js'
import type { MoveTable, Row, Tables } from './tables.js'
import { readDuration, wordFor } from './words.js'

const UNAVAILABLE = 'the move answers 501'

interface Machine {
  readonly report: Report
  readonly resource: Resource
  readonly states: ReadonlySet<string>
  readonly codes: Codes
}

/** Compiles part 3: the state machine of each resource that has moves. */
export function compileMachines(
  report: Report,
  tables: Tables,
  shapes: ReadonlyMap<string, Shape>,
  codes: Codes,
): Map<string, StateMachine> {
  const machines = new Map<string, StateMachine>()
  for (const table of tables.machines) {
    if (waitsForShapes({ tables, shapes }, table.resource)) continue
    const resource = resourceNamed(report, shapes, table.resource)
    const machine = resource && compileMachine(report, table, resource, codes)
    if (machine) define(report, machines, machine.resource, machine, `The table of moves of ${machine.resource}`)
  }
  return machines
}

function compileMachine(report: Report, table: MoveTable, resource: Resource, codes: Codes): StateMachine | undefined {
  const { at } = table.resource
  const field = fieldWith(resource, 'state')
  if (!field)
    return report.add(
      'unknown-field',
      at,
      `${resource.name} has no field to hold its state.`,
      'In part 2, give one the rule "state".',
    )
  const allowed = (field.schema.enum ?? resolved(field.schema).enum)?.filter((value) => typeof value === 'string')
  const states = new Set(allowed?.length ? allowed : statesNamedIn(table))
  const transitions = table.moves.flatMap((row) => compileTransition({ report, resource, states, codes }, row) ?? [])
  return { resource: resource.name, field: field.name, states: [...states], transitions, at }
}

/** The states that the moves name. They are used where the state field lists no values. */
const statesNamedIn = ({ moves }: MoveTable): string[] =>
  moves.flatMap(({ from, move, to }) =>
    [move && wordFor(move.text, ['create']) ? undefined : from, to].flatMap((cell) =>
      cell && !isOpenCell(cell) ? itemsOf(cell).map(unquoted) : [],
    ),
  )

function compileTransition(machine: Machine, row: Row<'moves'>): Transition | undefined {
  const { report, resource, codes } = machine
  const cell = new RowReader(report, 'moves', row, `a move of ${resource.name}`).key('move')
  if (!cell) return undefined
  const action = wordFor(cell.text, [...ACTIONS, 'custom'])
  const move = action ?? cell.text
  if (action && action !== 'create' && action !== 'update') {
    const hint = `"${action} ${resource.name}" already names an action of part 4. Choose another word, such as "mark ${action}".`
    return report.add('bad-move', cell.at, `A move cannot be called "${action}".`, hint)
  }
  const reader = new RowReader(report, 'moves', row, `"${move} ${resource.name}"`)
  const after = reader.optional('after', 'no timer makes the move', (cell) => readAfter(report, cell))
  if (action && row.after)
    report.add(
      'bad-move',
      row.after.at,
      `No timer can make the move "${move}".`,
      'Give a timed move a name of its own.',
    )
  return {
    from: readFrom(machine, reader, move),
    move,
    to: reader.needed('to', row.from ? `${UNAVAILABLE} from ${row.from.text}` : UNAVAILABLE, (cell) =>
      readState(machine, cell),
    ),
    after: action ? undefined : after,
    guard: readGuard(reader, reader.optional('onlyIf', UNAVAILABLE, readExpression), codes),
    sets: reader.optional('sets', UNAVAILABLE, (cell) => readSets(report, cell, resource, move === 'create')) ?? [],
    handler: reader.optional('handler', UNAVAILABLE, ({ text }) => text),
    description: row.description?.text,
    at: cell.at,
  }
}

/** Reads a duration, or an expression. Text that cannot be an expression about the record is a faulty duration. */
const readAfter = (report: Report, cell: Cell): After | undefined =>
  /\b(?:self|now)\b|\w\(/.test(cell.text) ? readExpression(cell) : readDuration(report, cell)

const NO_STATE = /^\(?(none|nothing|start|new)\)?$/i

function readFrom(machine: Machine, reader: RowReader<'moves'>, move: string): OrOpen<string[]> {
  const { report, row } = reader
  if (move === 'create') {
    if (row.from && (!NO_STATE.test(row.from.text) || machine.states.has(row.from.text)))
      report.add(
        'bad-move',
        row.from.at,
        'A new record comes from no state.',
        'Leave "From" empty for the move "create".',
      )
    return []
  }
  if (!row.from) {
    report.add(
      'missing-cell',
      row.at,
      `The move "${move}" has no From.`,
      'List the states that it starts from. Only "create" has none.',
    )
    return OPEN
  }
  const isState = (item: Cell): boolean => machine.states.has(unquoted(item))
  const states = ifStated(
    reader.needed('from', UNAVAILABLE, (cell) => namesIn(cell, isState).map((item) => readState(machine, item))),
  )
  return states?.every((state) => state !== undefined) ? [...new Set(states)] : OPEN
}

function readState({ report, resource, states }: Machine, cell: Cell): string | undefined {
  const state = unquoted(cell)
  if (states.has(state)) return state
  return report.addOnce('unknown-state', cell.at, `${resource.name} has no state "${state}".`, () =>
    suggest(state, states),
  )
}
