import { isList, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import type { Position } from '../../base/position.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { fieldOrMember, stepsTo, valueIn } from '../../model/field-paths.js'
import { ifStated } from '../../model/open.js'
import { lookupsOf } from '../../model/path-lookups.js'
import type { Field, Resource, Shape } from '../../model/resources.js'
import type { Term } from '../../model/term.js'
import { fieldsOf, TEST_MEANINGS } from '../../model/term.js'
import { flatten } from '../../schema/flatten.js'
import { type Claim, claimOn, showValue, type Verdict, verdictIf, verdictOn } from '../exchange/verdict.js'
import type { Forecast } from './forecast.js'
import { hiddenBy, mayBeHidden, noteHiding } from './hiding.js'
import { judgeExpanded } from './judge-expanded.js'
import { fieldsSeen, judgeStranger, judgeValues } from './judge-values.js'
import { type Entry, existsFor, idOf, isGone, type Span } from './ledger.js'
import { absenceOf, isNumberedApart, passesAll, pathTerms } from './target.js'
import { entriesShownAs, isNamed } from './unnamed.js'
import { compareValues } from './values.js'

/** One item of a list reply, with its ledger entry if it has one. */
export interface Item {
  readonly id: Json | undefined
  readonly value: Json
  readonly seen: JsonObject
  readonly entry?: Entry
}

/** What one request to a `list` endpoint must show, whichever page it asks for. */
export class Listing {
  /** The conditions that the path and the filters put on the items, each with the claim that it tests. */
  readonly #terms: readonly (readonly [Term, Claim])[]

  constructor(
    private readonly forecast: Forecast,
    private readonly endpoint: Endpoint,
    private readonly resource: Resource,
    private readonly showing: { shape: Shape | undefined; version: string | undefined },
  ) {
    const filters = endpoint.parameters.flatMap((parameter): [Term, Claim][] => {
      const value = own(forecast.params, parameter.name)
      if (parameter.kind !== 'filter' || value === undefined || value === null) return []
      const { field, orIn, test, name, at } = parameter
      const values = (isList(value) ? value : [value]).filter(isScalar)
      const term = test === 'one of' ? { field, orIn, test, values } : { field, orIn, test, value: values[0] ?? '' }
      return [[term, { check: 'filter_ignored', subject: `${name} of ${nameOf(endpoint)}`, at }]]
    })
    const ofPath = pathTerms(endpoint, forecast).map(
      (term) => [term, this.#claim('filter_ignored', 'the path of ')] as const,
    )
    this.#terms = [...ofPath, ...filters]
  }

  #claim(check: Claim['check'], prefix = ''): Claim {
    return claimOn(check, this.endpoint, prefix)
  }

  itemsOf(values: readonly Json[]): Item[] {
    const { contract, ledger, caller } = this.forecast.situation
    const rank = (entry: Entry): number => Number(existsFor(entry, caller)) * 2 + Number(!isGone(entry))
    const byId = new Map(
      ledger
        .of(this.resource.name)
        .filter((entry) => isNamed(entry) || !entry.isOfEffect)
        .toSorted((a, b) => rank(a) - rank(b))
        .map((entry) => [idOf(entry), entry]),
    )
    const items = values.map((value) => {
      const seen = fieldsSeen(this.forecast, this.resource, { ...this.showing, value })
      const id = own(seen, this.resource.id.name)
      const entry = id === undefined ? undefined : byId.get(id)
      // Where each tenant counts its own ids, the same id may be another record.
      const isNamesake = entry && !existsFor(entry, caller) && isNumberedApart(this.resource)
      return { id, value, seen, entry: isNamesake ? undefined : entry }
    })
    const strangers = items.flatMap(({ id, entry, seen }) => (id === undefined || entry ? [] : [seen]))
    const found = entriesShownAs(contract, ledger, this.resource, strangers, this.showing.shape)
    return items.map((item) => ({ ...item, entry: item.entry ?? found.get(item.seen) }))
  }

  /** Judges the items that the list shows. Also returns their ledger entries, updated with what they showed. */
  async judgeItems(values: readonly Json[]): Promise<{ verdicts: Verdict[]; entries: Entry[] }> {
    const { forecast, endpoint, resource } = this
    const { ledger } = forecast.situation
    const items = this.itemsOf(values)
    await noteHiding(
      forecast,
      items.flatMap(({ entry }) => entry ?? []),
    )
    const verdicts: Verdict[] = []
    const entries: Entry[] = []
    const lookedUp = lookupsOf(forecast.situation.contract, endpoint).map(({ reference }) => reference.name)
    for (const { value, seen, entry } of items) {
      const stray = (claim: Claim, why: string): void => {
        verdicts.push(
          verdictOn(claim, { expected: `the list to leave a record out, as ${why}`, actual: showValue(value) }),
        )
      }
      const absence = entry && absenceOf(entry, forecast, endpoint)
      if (absence) stray(absence, absence.why)
      else if (!entry) verdicts.push(...judgeStranger(forecast, resource, seen, this.#claim('foreign_record_reached')))
      else if (entry.lifecycle === 'live') {
        const compared = await judgeValues(forecast, entry, { ...this.showing, value }, ledger)
        verdicts.push(...compared.verdicts)
        verdicts.push(...(await judgeExpanded(forecast, endpoint, resource, { ...this.showing, value }, ledger)))
        entries.push(compared.entry)
        const selects = ifStated(endpoint.selects)
        if (selects && (await this.#isSelected(compared.entry)) === false)
          stray({ ...this.#claim('selects_ignored'), at: selects.at }, `\`${selects.text}\` is false`)
      }
      for (const [term, claim] of this.#terms) {
        const isSeen = fieldsOf(term).every((name) => valueIn(resource, seen, name) !== undefined)
        const fields = !isSeen && entry?.lifecycle === 'live' ? entry.fields : seen
        const isKnowable = isSeen || (entry?.lifecycle === 'live' && this.#isStored(entry, term))
        // Only of a record of ours is it known where its references lead.
        const isBeyondLedger = entry?.lifecycle !== 'live' && lookedUp.includes(term.field)
        if (!isKnowable || isBeyondLedger || this.#isOwnChoice(term)) continue
        if (passesAll({ resource, fields }, [term])) verdicts.push(verdictOn(claim))
        else
          stray(
            claim,
            `its ${term.field} fails "${term.test} ${'values' in term ? term.values.join(',') : term.value}"`,
          )
      }
    }
    return { verdicts: [...verdicts, ...this.judgeOrder(values)], entries }
  }

  /** Whether a term depends on the order of text, which is the service's own choice. */
  #isOwnChoice({ field, test }: Term): boolean {
    return TEST_MEANINGS[test].takes === 'bound' && this.#isText(field)
  }

  #isText(field: string): boolean {
    const { type, format } = flatten(fieldOrMember(this.resource, field)?.schema ?? {})
    return type === 'string' && !format?.startsWith('date')
  }

  #isStored(entry: Entry, term: Term): boolean {
    const names = fieldsOf(term).map((name) => stepsTo(this.resource, name)[0] ?? name)
    return names.every((name) => !entry.unseen.has(name) && !this.resource.fields.get(name)?.rules.has('derived'))
  }

  async #isSelected(self: Entry): Promise<boolean | undefined> {
    const selects = ifStated(this.endpoint.selects)
    const { evaluator, params, situation } = this.forecast
    return selects ? (await evaluator.holds(selects, { self, params }, situation.ledger)).surely : true
  }

  /** The records of ours that must be in the list, leaving out those written since `walk` began. */
  async due(walk: Span): Promise<Entry[]> {
    const terms = this.#terms.map(([term]) => term)
    const due: Entry[] = []
    for (const entry of this.forecast.situation.ledger.of(this.resource.name)) {
      const isSettled =
        entry.lifecycle === 'live' && entry.written.received <= walk.sent && !entry.unseen.has(this.resource.id.name)
      if (!isSettled || absenceOf(entry, this.forecast, this.endpoint)) continue
      if (!terms.every((term) => this.#isStored(entry, term) && !this.#isOwnChoice(term)) || !passesAll(entry, terms))
        continue
      await noteHiding(this.forecast, [entry])
      if (hiddenBy(this.forecast, entry) || mayBeHidden(this.forecast, entry)) continue
      if (await this.#isSelected(entry)) due.push(entry)
    }
    return due
  }

  /** Judges what is missing from a list that was read to its end. */
  async judgeWhole(values: readonly Json[], walk: Span, claim = this.#claim('record_not_listed')): Promise<Verdict[]> {
    const items = this.itemsOf(values)
    if (items.some(({ seen }) => own(seen, this.resource.id.name) === undefined)) return []
    const shown = new Set(items.map(({ entry }) => entry?.key))
    const due = await this.due(walk)
    const missing = due.find(({ key }) => !shown.has(key))
    const expected = `the ${this.resource.name} ${showValue(missing && idOf(missing))} in the list`
    const verdicts =
      due.length === 0 ? [] : [verdictIf(claim, !missing, expected, `${items.length} records, without it`)]
    const absent = this.forecast.situation.ledger.of(this.resource.name).filter(({ key }) => !shown.has(key))
    const kept = absent.flatMap((entry) => absenceOf(entry, this.forecast, this.endpoint) ?? [])
    return [...verdicts, ...kept.map((absence) => verdictOn(absence))]
  }

  /** The keys that the list is sorted by, from the request or else from `List order`. Undefined if they are not known. */
  #sortKeys(direction: string | undefined): { field: Field; falls: boolean; at?: Position }[] | undefined {
    const sorter = this.endpoint.parameters.find(({ kind }) => kind === 'sort')
    const sort = sorter && own(this.forecast.params, sorter.name)
    const asked =
      typeof sort === 'string' ? [{ key: sort.replace(/^-/, ''), descending: sort.startsWith('-') }] : undefined
    const keys = (asked ?? this.endpoint.settings.sortedBy).map(({ key, descending }) => {
      const field = fieldOrMember(this.resource, key)
      return (
        field && { field, falls: direction === undefined ? descending : direction === 'desc', at: asked && sorter?.at }
      )
    })
    return keys.every((key) => key !== undefined) ? keys : undefined
  }

  judgeOrder(values: readonly Json[]): Verdict[] {
    const turner = this.endpoint.parameters.find(({ kind }) => kind === 'direction')
    const direction = /^(asc|desc)/i.exec(String(turner && own(this.forecast.params, turner.name)))?.[1]?.toLowerCase()
    const keys = this.#sortKeys(direction)
    if (!keys) return []
    const [first] = keys
    const stated = ifStated(this.endpoint.settings.listOrder)
    const order =
      direction === undefined ? stated : first ? undefined : direction === 'desc' ? 'newest first' : 'oldest first'
    const claim = first?.at
      ? { ...this.#claim('wrong_order', `sort by ${first.field.name} of `), at: first.at }
      : this.#claim('wrong_order')

    const verdicts: Verdict[] = []
    const keyOf = ({ seen }: Item, { name }: Field): Json | undefined => valueIn(this.resource, seen, name)
    const items = this.itemsOf(values).filter((item) =>
      first ? isScalar(keyOf(item, first.field)) : item.entry && !isGone(item.entry),
    )
    for (const [index, b] of items.entries()) {
      const a = items[index - 1]
      if (!a) continue
      const deciding = keys.find(({ field }) => keyOf(a, field) !== keyOf(b, field) || !isScalar(keyOf(a, field)))
      const shown = (item: Item): string =>
        showValue(first ? keyOf(item, (deciding ?? first).field) : item.entry && idOf(item.entry))
      const actual = `${shown(a)} before ${shown(b)}`
      if (deciding) {
        const { field, falls } = deciding
        const [x, y] = [keyOf(a, field), keyOf(b, field)]
        const rise = isScalar(x) && isScalar(y) ? compareValues(field.schema, y, x) : 0
        // Compare text only where it first differs in two letters of the same case, on which every collation agrees.
        if (rise === 0 || (this.#isText(field.name) && !differsPlainly(String(x), String(y)))) continue
        verdicts.push(verdictIf(claim, rise > 0 !== falls, `${field.name} to ${falls ? 'fall' : 'rise'}`, actual))
      } else if (order && a.entry && b.entry && hasKnownAge(a.entry) && hasKnownAge(b.entry)) {
        const [older, newer] = order === 'oldest first' ? [a.entry, b.entry] : [b.entry, a.entry]
        verdicts.push(verdictIf(claim, newer.born.received > older.born.sent, first ? `ties ${order}` : order, actual))
      }
    }
    return verdicts
  }
}

/** Whether it is known when a record was made. One that an effect names itself may have been there before. */
const hasKnownAge = ({ isBorrowed, isOfEffect, lifecycle, resource }: Entry): boolean =>
  !isBorrowed && !(isOfEffect && (lifecycle === 'lost' || resource.id.serverSets === undefined))

function differsPlainly(a: string, b: string): boolean {
  const index = [...a].findIndex((character, at) => character !== b[at])
  const pair = `${a[index]}${b[index]}`
  return index >= 0 && /^(?:[a-z]{2}|[A-Z]{2})$/.test(pair)
}
