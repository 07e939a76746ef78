import { Failure } from '../base/failure.js'
import {
  entriesOf,
  type JsonObject,
  type MutableObject,
  own,
  parseJson,
  type Scalar,
  setOwn,
  stringifyJson,
} from '../base/json.js'
import { programFor } from '../expr/programs.js'
import { type Contract, resourcesOf } from '../model/contract.js'
import type { Guard } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Resource, Shape } from '../model/resources.js'
import type { Change } from '../model/versioning.js'
import type { Violation } from '../schema/validate.js'
import type { Row, Transaction } from '../store/store.js'
import { violationsOf } from './checks.js'
import { compute, counterName } from './compute.js'
import { contextFor, type Drafting, type Engine, type Stored } from './context.js'
import { complete } from './generated.js'
import { enforce } from './guards.js'
import { firstDue } from './moves.js'
import { mapShapes } from './nesting.js'
import { brokenReferences } from './references.js'
import { invalid, Refusal, reasonsFor } from './refusal.js'
import { checkUnique, holderOf, inStoredForm } from './save.js'
import { storedIn } from './selection.js'

/** What the store remembers of the contract that it last ran under. */
export interface Agreement {
  /** Another whenever the contract's text is. */
  readonly fingerprint: string
  readonly renames: readonly string[]
  readonly mustHold: readonly string[]
  /** Fields that records hold and the contract has dropped, as `[resource, field]`. They are kept, and never shown. */
  readonly leftovers: readonly (readonly [string, string])[]
}

type Rename = Extract<Change, { kind: 'renamed' }>

const renameKey = ({ version, shape, field, from }: Rename): string => JSON.stringify([version, shape, field, from])

const ruleKey = ({ name }: Resource, { holds }: Guard): string => `${name}: ${holds.text}`

const rulesOf = ({ mustHold }: Resource): Guard[] => mustHold.flatMap((rule) => ifStated(rule) ?? [])

function renamesOf({ versioning: { versions, changes } }: Contract): Rename[] {
  return versions.flatMap(({ name }) =>
    changes.filter((change): change is Rename => change.kind === 'renamed' && change.version === name),
  )
}

const MOST_NAMED = 20

/** Brings the stored records in line with an edited contract, or throws a Failure that names those that break it. */
export async function reconcile(
  engine: Engine,
  transaction: Transaction,
  fingerprint: string,
  before: Agreement | undefined,
): Promise<Agreement> {
  const { contract } = engine
  const renames = renamesOf(contract).filter((rename) => before && !before.renames.includes(renameKey(rename)))
  const stored = await transaction.resources()
  const resources = resourcesOf(contract).filter(({ name }) => stored.includes(name))
  const problems = stored
    .filter((name) => !resources.some((resource) => resource.name === name))
    .map((name) => `${name} has records, and is no resource now`)
  const leftovers = new Map<string, readonly [string, string]>()
  const forEachRecord = async (work: (context: Drafting, stored: Stored) => Promise<void>): Promise<void> => {
    for (const resource of resources) {
      for await (const row of rowsOf(transaction, resource)) {
        if (problems.length > MOST_NAMED) return
        const each = storedIn(row)
        const draft = { resource, stored: each, record: { ...each.record } }
        await work({ ...contextFor(engine, transaction, {}), tenant: row.tenant, owner: undefined, draft }, each).catch(
          (error: unknown) => {
            if (!(error instanceof Refusal)) throw error
            for (const { path, message } of reasonsFor(error, ''))
              problems.push(`${resource.name} ${row.id}: ${path.slice(1) || 'it'} ${message}`)
          },
        )
      }
    }
  }
  await forEachRecord((context, each) =>
    upgrade(context, each, renames, (field) =>
      leftovers.set(`${each.row.resource}.${field}`, [each.row.resource, field]),
    ),
  )
  if (problems.length === 0) await forEachRecord((context, each) => checkAgainstOthers(context, each, before))
  if (problems.length > 0) throw brokenBy(problems)
  await carryCounters(transaction, renames)
  return {
    fingerprint,
    renames: [...new Set([...(before?.renames ?? []), ...renamesOf(contract).map(renameKey)])],
    mustHold: resourcesOf(contract).flatMap((resource) => rulesOf(resource).map((rule) => ruleKey(resource, rule))),
    leftovers: [...leftovers.values()],
  }
}

const brokenBy = (problems: readonly string[]): Failure =>
  new Failure(
    `Stored records break this contract, so nothing was changed:\n${[...problems.slice(0, MOST_NAMED), ...(problems.length > MOST_NAMED ? ['…and more'] : [])].map((line) => `  ${line}`).join('\n')}`,
    'Give a new required field a Default, and state a new name as "renamed from" in part 9. Otherwise run the earlier contract and mend these records, or name another store with --db.',
  )

async function* rowsOf(transaction: Transaction, { name }: Resource): AsyncGenerator<Row> {
  for (let seq = 0; ; ) {
    const rows = await transaction.rows({
      resource: name,
      tenant: undefined,
      owner: undefined,
      terms: [],
      after: { values: [], seq },
      limit: 500,
    })
    if (rows.length === 0) return
    yield* rows
    seq = (rows.at(-1) as Row).seq
  }
}

/** The value under its new names, with the defaults of new fields. */
function renewed(
  contract: Contract,
  shape: Shape,
  value: JsonObject,
  renames: readonly Rename[],
  onLeftover: (field: string) => void,
): JsonObject {
  let members = entriesOf(value)
  for (const version of new Set(renames.map((rename) => rename.version))) {
    const newName = (name: string): string =>
      renames.find((rename) => rename.version === version && rename.shape === shape.name && rename.from === name)
        ?.field ?? name
    members = members.map(([name, member]) => [newName(name), member])
  }
  const result: MutableObject = {}
  for (const [name, member] of members) {
    const field = shape.fields.get(name)
    if (!field && !shape.extensible && member !== null) onLeftover(name)
    // A stored null only stood for "no value".
    if (member === null && !shape.extensible && !field?.required && !field?.schema.nullable) continue
    setOwn(
      result,
      name,
      field
        ? mapShapes(contract, field.schema, member, (inner, object) =>
            renewed(contract, inner, object, renames, onLeftover),
          )
        : member,
    )
  }
  for (const field of shape.fields.values())
    if (field.default !== undefined && own(result, field.name) === undefined) setOwn(result, field.name, field.default)
  return inStoredForm(contract, shape, result)
}

async function upgrade(
  given: Drafting,
  stored: Stored,
  renames: readonly Rename[],
  onLeftover: (field: string) => void,
): Promise<void> {
  const {
    contract,
    store,
    engine,
    draft: { resource },
  } = given
  const { row } = stored
  const draft = { resource, stored, record: { ...renewed(contract, resource, stored.record, renames, onLeftover) } }
  const context = { ...given, draft }
  complete(context)
  await compute(context, ({ name, rules }) => rules.has('recomputed') && own(draft.record, name) === undefined)
  const record = inStoredForm(context.contract, resource, draft.record)
  const violations = [...resource.fields.values()].flatMap((field): Violation[] => {
    const value = own(record, field.name)
    if (field.rules.has('derived')) return []
    if (value === undefined) return field.required ? [{ path: `/${field.name}`, message: 'is required' }] : []
    return resource.generated ? [] : violationsOf(context, field, value)
  })
  const { tenant, owner } = holderOf(resource, record)
  if (String(own(record, resource.id.name)) !== row.id || tenant !== row.tenant || owner !== row.owner) {
    violations.push({ path: '', message: 'was stored under another id, tenant or owner' })
  }
  if (violations.length > 0) throw invalid(violations)
  const json = stringifyJson(record)
  const due = firstDue(contract, resource, record, row.entered)
  if (json === row.json && due === row.due) return
  await store.update(
    row,
    { json, due, entered: row.entered, tag: json === row.json ? row.tag : engine.random.text(12) },
    record,
  )
}

/** A rule that held when the record was written, or that is about a request, says nothing against it now. */
async function checkAgainstOthers(drafting: Drafting, stored: Stored, before: Agreement | undefined): Promise<void> {
  const { resource } = drafting.draft
  const context = { ...drafting, draft: undefined }
  const broken = await brokenReferences(context, resource, stored.record)
  if (broken.length > 0) throw invalid(broken)
  await checkUnique(context, resource, stored)
  for (const rule of rulesOf(resource)) {
    const program = programFor(context.contract, rule.holds)
    if (
      before?.mustHold.includes(ruleKey(resource, rule)) ||
      ['old', 'input', 'params', 'caller', 'now'].some((name) => program.uses(name))
    )
      continue
    await enforce(context, rule, 'invalid', { shape: resource, self: stored.record })
  }
}

async function carryCounters(transaction: Transaction, renames: readonly Rename[]): Promise<void> {
  for (const { shape, field, from } of renames) {
    for (const [name, value] of await transaction.counters()) {
      const [ofShape, ofField, key] = parseJson(name) as [string, string, Scalar | null]
      if (ofShape === shape && ofField === from)
        await transaction.raise(counterName(shape, field, key ?? undefined), value)
    }
  }
}
