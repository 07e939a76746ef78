import { isList, type Json, type JsonObject, own } from '../base/json.js'
import { ExpressionFailed } from '../expr/failed.js'
import type { Bindings } from '../expr/program.js'
import { programFor } from '../expr/programs.js'
import { accountsOf } from '../model/accounts.js'
import { resourceNamed } from '../model/contract.js'
import { effectsOf, isStatedEffect, type StatedEffect } from '../model/effects.js'
import type { Assignment, Expression } from '../model/expression.js'
import { openPairsFor } from '../model/openness.js'
import { fieldWith, type Resource } from '../model/resources.js'
import type { Row } from '../store/store.js'
import { paced } from './batches.js'
import { change, move } from './change.js'
import type { Deed, Stored, WriteContext } from './context.js'
import { create } from './create.js'
import { bindingsFor, StoreHost, withDerived } from './evaluate.js'
import { rowsFor } from './moves.js'
import { exists } from './references.js'
import { internal, invalid, LeftOpen, Refusal } from './refusal.js'
import { remove } from './remove.js'
import { searchFor, storedAmong } from './search.js'
import { forWholeTenant, holderOf, storedIn, tenantOf } from './selection.js'
import { afterDueMoves } from './timed-moves.js'
import { Duplicate } from './unique.js'

/** How many writes may lead one to the next. A loop that does not end by itself is stopped here. */
const LONGEST_CHAIN = 100

/** Runs the handler of the move that a write has made, and then its effects, each with all that it leads to. */
export async function followUp(writing: WriteContext, deed: Deed): Promise<void> {
  const { caller, input, params } = writing.inputs
  const { shape, self } = deed.change
  const context: WriteContext = {
    ...forWholeTenant(writing),
    // Without `origin`, which a client can choose, and without the request's version and places.
    inputs: { caller, input, params },
    tenant: tenantOf(writing.contract, shape, self) || writing.tenant,
    draft: undefined,
    chain: (writing.chain ?? 0) + 1,
  }
  const effects = effectsOf(context.contract.effects, deed)
  if ((context.chain ?? 0) > LONGEST_CHAIN) {
    const fault = `more than ${LONGEST_CHAIN} writes have led one to the next, the last to ${shape.name}: give the effect an "Only if" or a Selects that ends the loop`
    throw internal(new Error(fault), (effects[0] ?? deed.row)?.at)
  }
  if (deed.row?.handler !== undefined) {
    context.store.mayBeSlow()
    await context.engine.handleMove(context, deed, deed.row).catch((error: unknown) => {
      throw error instanceof Duplicate ? asOfOther(error) : error
    })
  }
  for (const effect of effects) {
    if (!isStatedEffect(effect))
      throw new LeftOpen('endpoints', 'The contract leaves open an effect of this write.', effect.at)
    await apply(context, effect, deed).catch((error: unknown) => {
      throw error instanceof Refusal ? asOfOther(error, effect) : error
    })
  }
}

/**
 * The refusal of a write to another record, as the client is to get it. It has no subject, since the caller may not be
 * able to read that record, and points at no field, since those are not the request's.
 */
function asOfOther(refusal: Refusal, effect?: StatedEffect): Refusal {
  if (refusal instanceof LeftOpen) return refusal
  const { subject, fields, ...details } = refusal.details
  if (!effect || !fields?.length || details.worded || details.code !== undefined)
    return new Refusal(refusal.condition, refusal.message, {
      ...details,
      fields,
      resource: details.resource ?? subject?.shape.name,
    })
  const inBody = fields.map(({ path, message }) => ({
    path: '',
    message: path === '' ? message : `leads to some ${effect.does.resource} whose ${path.slice(1)} ${message}`,
  }))
  return invalid(inBody, details)
}

/** The cells of an effect, as they are evaluated for one write and one item of `For each`. */
class Cells {
  constructor(
    private readonly context: WriteContext,
    private readonly deed: Deed,
    private readonly item?: Json,
  ) {}

  get followsDelete(): boolean {
    return this.deed.actions.includes('delete')
  }

  async value(expression: Expression, other?: Stored): Promise<Json> {
    const { context } = this
    const program = programFor(context.contract, expression)
    const shape = other && resourceNamed(context.contract, other.row.resource)
    const record = other && shape && (await withDerived(context, shape, other.record, program.fieldsOf('other')))
    const bindings = { ...(await this.#bindings(expression)), other: record }
    try {
      return await program.evaluate(bindings, new StoreHost(context))
    } catch (error) {
      throw error instanceof ExpressionFailed ? internal(error, expression.at) : error
    }
  }

  async values(sets: readonly Assignment[], other?: Stored): Promise<JsonObject> {
    const entries: [string, Json][] = []
    for (const { field, value } of sets) entries.push([field, await this.value(value, other)])
    return Object.fromEntries(entries)
  }

  /** The records in the tenant of `within` for which `selects` holds, oldest first. */
  async *selected(within: WriteContext, resource: Resource, selects: Expression): AsyncGenerator<Stored> {
    const program = programFor(within.contract, selects)
    const { terms } = await program.narrow(await this.#bindings(selects), new StoreHost(this.context))
    if (terms === 'never') return
    for await (const stored of storedAmong(within, searchFor(within, resource, terms)))
      if ((await this.value(selects, stored)) === true) yield stored
  }

  async #bindings(expression: Expression): Promise<Bindings> {
    const { context, deed, item } = this
    const ofWrite = await bindingsFor(context, programFor(context.contract, expression), deed.change)
    return { ...ofWrite, action: deed.actions[0] ?? 'read', item }
  }
}

async function apply(context: WriteContext, effect: StatedEffect, deed: Deed): Promise<void> {
  const { onlyIf, forEach, does } = effect
  const ofWrite = new Cells(context, deed)
  if (onlyIf && (await ofWrite.value(onlyIf)) !== true) return
  const items = forEach ? await ofWrite.value(forEach) : [null]
  if (items !== null && !isList(items)) throw internal(new Error('"For each" gives no list'), forEach?.at)
  const write = does.kind === 'create' || does.kind === 'put' ? createOne : writeSelected
  for await (const item of paced(items ?? []))
    await write(context, effect, resourceNamed(context.contract, does.resource), new Cells(context, deed, item))
}

/** The context in which a record is given values. They are its `input`, as where a handler gives them. */
const giving = (context: WriteContext, input: JsonObject): WriteContext => ({
  ...context,
  inputs: { caller: context.inputs.caller, input },
})

async function createOne(
  context: WriteContext,
  { selects, sets }: StatedEffect,
  resource: Resource,
  cells: Cells,
): Promise<void> {
  const tenantField = fieldWith(resource, 'tenant')?.name
  const placing = sets.filter(({ field }) => field === tenantField)
  const place = await cells.values(placing)
  const { tenant } = holderOf(resource, place)
  if (placing[0] && tenant === '') throw internal(new Error('this gives no tenant'), placing[0].value.at)
  const within = { ...context, tenant: tenant || context.tenant }
  if (cells.followsDelete && (await wouldGoWithTenant(within, resource))) return
  if (selects && !(await cells.selected(within, resource, selects).next()).done) return
  const sent = { ...place, ...(await cells.values(sets.filter((one) => !placing.includes(one)))) }
  await create(giving(within, sent), resource, { sent, trusted: true, actions: ['create'] })
}

/**
 * Whether the organisation is gone, and its cascade would have taken such a record. Otherwise an audit trail of deletes
 * would keep an organisation from ever being deleted.
 */
async function wouldGoWithTenant(context: WriteContext, resource: Resource): Promise<boolean> {
  const { organisations } = accountsOf(context.contract)
  const field = fieldWith(resource, 'tenant')
  if (!organisations || field?.schema.reference !== organisations.name || !field.rules.has('cascade')) return false
  return Boolean(context.tenant) && !(await exists(context, organisations.name, context.tenant ?? ''))
}

async function writeSelected(
  context: WriteContext,
  { does, selects, sets }: StatedEffect,
  resource: Resource,
  cells: Cells,
): Promise<void> {
  if (!selects) return
  // All are found before any is written, so that a record which these writes make is not among them.
  const found: Pick<Row, 'seq' | 'tag'>[] = []
  for await (const { row } of cells.selected(context, resource, selects)) found.push({ seq: row.seq, tag: row.tag })
  for await (const { seq, tag } of paced(found)) {
    const before = await context.store.row(seq)
    const row = before && (await afterDueMoves(context, before))
    const stored = row && storedIn(row)
    if (!stored || (stored.row.tag !== tag && (await cells.value(selects, stored)) !== true)) continue
    const within = { ...context, tenant: tenantOf(context.contract, resource, stored.record) || context.tenant }
    if (does.kind === 'delete') await remove(within, resource, stored)
    else if (does.kind !== 'move') {
      const values = await cells.values(sets, stored)
      const write = { sent: { ...stored.record, ...values }, trusted: true, actions: ['update'] }
      await change(giving(within, values), resource, stored, 'whole', write)
    } else if (hasRowFor(context, stored, does.move))
      await move(within, resource, stored, does.move, { sent: {}, actions: [does.move] })
  }
}

/** Whether part 3 has a row for the move from the record's state, stated or open. */
function hasRowFor({ contract }: WriteContext, { row, record }: Stored, name: string): boolean {
  const machine = contract.machines.get(row.resource)
  if (!machine) return false
  const state = String(own(record, machine.field))
  return (
    rowsFor(machine, name).some(({ from }) => from.includes(state)) || openPairsFor(machine, name, state).length > 0
  )
}
