import { isList, isObject, type Json, type Scalar } from '../../base/json.js'
import { lazy } from '../../base/memo.js'
import type { Path } from '../../base/pointer.js'
import { parseDuration } from '../../base/quantity.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { isFixed } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { toText } from '../../wire/text-value.js'
import { actionOf, inputSchema, resourceOf, schemaAt } from '../exchange/schemas.js'
import { withValue } from '../oracle/values.js'
import { type Call, canCarry, withParameter } from '../run/call.js'
import type { SetupContext } from '../run/setup-context.js'
import { type Hints, placesIn, scalarsIn } from './hints.js'
import type { Inputs } from './inputs.js'
import { fits, textOfLength } from './samples.js'

const [SECOND, HOUR, DAY] = [1000, 3_600_000, 86_400_000]
const LONGEST_LIST = 60
const RECENT = 4

/** Values that are known to matter, by kind. */
interface Pool {
  readonly numbers: readonly number[]
  readonly instants: readonly number[]
  readonly durations: readonly number[]
  readonly texts: readonly string[]
}

function poolOf(values: readonly Scalar[]): Pool {
  const texts = values.filter((value) => typeof value === 'string')
  return {
    numbers: values.filter((value) => typeof value === 'number'),
    instants: texts.filter((text) => /^\d{4}-\d\d-\d\d/.test(text)).map(Date.parse),
    durations: texts.filter((text) => /^\d+[a-z]+$/.test(text)).flatMap((text) => parseDuration(text) ?? []),
    texts: texts.filter((text) => !text.includes('://')),
  }
}

/** Gives a function that changes a few of a call's values, within their schemas, towards those at which expressions change their answer. */
export function boundaryMover(setup: SetupContext, inputs: Inputs, hints: Hints): (call: Call) => Call {
  const known = lazy(() => {
    const stored = poolOf(
      setup.made.slice(-RECENT).flatMap((entry) => scalarsIn(setup.ledger.current(entry).fields, hints.fields)),
    )
    return [poolOf([...hints.literals, ...setup.run.callerPool.actors.map(({ id }) => id)]), stored, stored]
  })
  return (call) => moveTowardBoundary(setup, inputs, call, hints, known())
}

function moveTowardBoundary(
  setup: SetupContext,
  inputs: Inputs,
  call: Call,
  hints: Hints,
  known: readonly Pool[],
): Call {
  const { contract, random } = setup
  const { endpoint } = call
  const pool = (input: Json | undefined): Pool[] => [...known, poolOf(scalarsIn(input, hints.fields))]
  let changed = call
  for (const parameter of endpoint.parameters) {
    const value =
      parameter.kind === 'value' && random.fraction() < 0.5
        ? near(setup, inputs, parameter.schema, pool(undefined), undefined)
        : undefined
    if (value !== undefined) changed = withParameter(changed, parameter.name, toText(value))
  }
  const schema = inputSchema(contract, endpoint, undefined)
  if (!schema) return changed
  const resource = actionOf(endpoint) === 'move' ? undefined : resourceOf(contract, endpoint)
  const isFree = (name: string): boolean => {
    const field = resource?.fields.get(name)
    const stays = actionOf(endpoint) !== 'create' && field && isFixed(field)
    return !stays && !field?.rules.has('webhook url') && !fieldsSelectedBy(endpoint).includes(name)
  }
  let { input } = call
  const places = placesFor(schema, input).filter(
    ({ path }) => isFree(String(path[0])) && path.some((step) => hints.fields.has(String(step))),
  )
  const named = places.filter(({ path }) => hints.fields.has(String(path.at(-1))))
  for (let count = random.integer(1, 3); count > 0 && places.length > 0; count--) {
    const {
      path,
      schema: inner,
      value: current,
    } = random.pick(named.length > 0 && random.fraction() < 0.8 ? named : places)
    const value = random.fraction() < 0.08 ? undefined : near(setup, inputs, inner, pool(input), current)
    const candidate = withValue(input, path, value)
    if (
      candidate !== undefined &&
      (value !== undefined || typeof path.at(-1) === 'string') &&
      fits(schema, candidate) &&
      canCarry(endpoint, candidate)
    )
      input = candidate
  }
  return { ...changed, input }
}

/** The places of a value that a client may write, and those that it has left empty. */
function placesFor(schema: Schema, input: Json | undefined): { path: Path; schema: Schema; value?: Json }[] {
  return placesIn(input).flatMap(({ path, value }) => {
    const inner = schemaAt(schema, path)
    if (!inner) return []
    const empty = isObject(value) ? [...propertiesOf(inner)].filter(([name]) => !Object.hasOwn(value, name)) : []
    const places = [
      ...(isObject(value) ? [] : [{ path, schema: inner, value }]),
      ...empty.map(([name, of]) => ({ path: [...path, name], schema: of })),
    ]
    return places.filter((place) => !flatten(place.schema).readOnly && !place.schema.reference)
  })
}

function near(
  setup: SetupContext,
  inputs: Inputs,
  schema: Schema,
  pools: readonly Pool[],
  current: Json | undefined,
): Json | undefined {
  const { random } = setup
  const now = Math.floor(setup.now / SECOND) * SECOND
  const { type, format, enum: choices, minimum, maximum, items } = flatten(schema)
  const from = <T>(read: (pool: Pool) => readonly T[], fallback: T[]): T => {
    const lists = [...pools.map(read), fallback].filter((list) => list.length > 0)
    return random.pick(random.pick(lists))
  }
  const step = (...sizes: number[]): number => random.pick([0, 0, 0, ...sizes]) * random.pick([1, -1])
  const number = (fallback: number[]): number => from(({ numbers }) => numbers, fallback)
  if (choices) return random.pick(choices)
  if (type === 'boolean') return random.fraction() < 0.5
  if (type === 'integer' || type === 'number') {
    const base = number([Number(minimum ?? 0), 1, Number(maximum ?? 1000)])
    const combined = random.fraction() < 0.2 ? base + random.pick([1, -1]) * number([1]) : base
    return type === 'integer' ? Math.round(combined + step(1, 1)) : Number((combined + step(0.25, 1)).toFixed(6))
  }
  if (items) {
    const length = Math.max(
      0,
      Math.min(LONGEST_LIST, Math.round(random.fraction() < 0.5 ? random.integer(0, 1) : number([2]) + step(1))),
    )
    const kept = isList(current) ? current.slice(0, length) : []
    return [...new Set([...kept, ...(items.reference ? [] : inputs.items(items, '', length - kept.length, false))])]
  }
  if (format === 'date-time' || format === 'date') {
    const instant = from(({ instants }) => instants, [now + DAY, now - DAY, now + 30 * DAY])
    const span = from(({ durations }) => durations, [0])
    // One period that begins just as another ends is the commonest edge.
    const held = pools.flatMap(({ instants }) => instants)
    const time =
      held.length > 0 && random.fraction() < 0.4
        ? random.pick(held)
        : instant + step(span) + (format === 'date' ? step(DAY) : step(SECOND, HOUR))
    return Number.isNaN(time)
      ? current
      : new Date(time)
          .toISOString()
          .slice(0, format === 'date' ? 10 : 24)
          .replace('.000', '')
  }
  if (type !== 'string') return current
  if (random.fraction() < 0.2)
    return textOfLength(schema, Math.max(0, Math.min(2000, Math.round(number([1]) + step(1)))), String(current ?? 'a'))
  const text = from(({ texts }) => texts, [String(current ?? 'a')])
  return random.pick([text, text, `${text}${current ?? ''}`, `${current ?? ''}${text}`])
}
