import { entriesOf, isList, isObject, type Json, sameJson } from '../../base/json.js'
import { type Path, toPointer, valueAt } from '../../base/pointer.js'
import { Random } from '../../base/random.js'
import { ExpressionFailed } from '../../expr/failed.js'
import { holesIn, optionalName } from '../../expr/holes.js'
import type { Bindings, Host } from '../../expr/program.js'
import { templateFor } from '../../expr/programs.js'
import type { Contract } from '../../model/contract.js'
import type { Template } from '../../model/expression.js'
import { type Departure, showValue } from './verdict.js'

/** Names whose values only the service knows. */
const ALWAYS_FREE = ['now', 'origin', 'records', 'get', 'random', 'uuid', 'webhookSecret', 'sequence']

const NO_RECORDS: Host = {
  now: 0,
  random: Random.seeded(0),
  records: async () => [],
  get: async () => undefined,
  sequence: async () => 0,
}

const isComputed = (written: Json): written is string => typeof written === 'string' && written.includes('${')

/**
 * The path at which the template puts `name`. Without a template there is no wrapper, so the whole body is the value of
 * the name `whole`.
 */
export function locate(
  contract: Contract,
  template: Template | undefined,
  name: string,
  whole?: string,
): Path | undefined {
  if (!template) return name === whole ? [] : undefined
  const path = templateFor(contract, template).locate(name)
  // A path through a computed key is not fixed, so it cannot be looked up.
  return path?.some(isComputed) ? undefined : path
}

function leavesOf(
  json: Json,
  path: Path = [],
  isOptional = false,
): { path: Path; written: Json; isOptional: boolean }[] {
  const inner = isList(json) ? [...json.entries()] : isObject(json) ? entriesOf(json) : []
  return inner.length === 0
    ? [{ path, written: json, isOptional }]
    : inner.flatMap(([step, value]) => {
        const name = optionalName(step, value)
        return leavesOf(value, [...path, name ?? step], name !== undefined)
      })
}

const mentions = (text: string, names: readonly string[]): boolean =>
  holesIn(text).some(({ text: code }) => names.some((name) => new RegExp(`(?<![\\w.])${name}\\b`).test(code)))

/** What is known of a template's values when a body is compared with it. */
export interface Known {
  readonly bindings: Bindings
  /** Names whose values are not known, or are judged elsewhere. Where one is used, any value will do. */
  readonly free: readonly string[]
  readonly same?: (expected: Json, actual: Json) => boolean
}

/**
 * The first place where `actual` is not what the template gives. Members that the template lacks, or whose keys it
 * computes, are let be.
 */
export async function departureFrom(
  contract: Contract,
  template: Template,
  actual: Json | undefined,
  { bindings, free, same = sameJson }: Known,
): Promise<Departure | undefined> {
  const leaves = leavesOf(template.json).filter(({ path }) => !path.some(isComputed))
  const isFree = (written: Json): boolean => isComputed(written) && mentions(written, [...free, ...ALWAYS_FREE])
  const needsValues = leaves.some(({ written }) => isComputed(written) && !isFree(written))
  const rendered = needsValues ? await render(contract, template, bindings) : undefined
  for (const { path, written, isOptional } of leaves) {
    const found = valueAt(actual, path)
    const expected = isComputed(written) ? (isFree(written) ? undefined : valueAt(rendered, path)) : written
    const place = path.length === 0 ? '' : ` at ${toPointer(path)}`
    if (found === undefined && expected !== null && !(isOptional && expected === undefined))
      return { expected: `${showValue(expected ?? written)}${place}`, actual: `nothing there, in ${showValue(actual)}` }
    if (expected !== undefined && !same(expected, found ?? null))
      return { expected: `${showValue(expected)}${place}`, actual: showValue(found) }
  }
  return undefined
}

/** Renders a template with no records to look up. Returns undefined if an expression fails. */
export async function render(
  contract: Contract,
  template: Template,
  bindings: Bindings,
  world?: Pick<Host, 'now' | 'random'>,
): Promise<Json | undefined> {
  try {
    return await templateFor(contract, template).evaluate({ origin: '', ...bindings }, { ...NO_RECORDS, ...world })
  } catch (error) {
    if (error instanceof ExpressionFailed) return undefined
    throw error
  }
}
