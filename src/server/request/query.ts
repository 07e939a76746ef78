import { isList, isScalar, type Json, type MutableObject, type Scalar, setOwn } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import type { Listing } from '../../engine/list.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf, takesParametersInBody } from '../../model/endpoint-facts.js'
import type { Filter, Paging, QueryParameter } from '../../model/endpoints.js'
import { fieldOrMember } from '../../model/field-paths.js'
import type { StatedEndpoint } from '../../model/openness.js'
import type { Field, Resource } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import type { Term } from '../../model/term.js'
import { TEST_MEANINGS, type Test } from '../../model/term.js'
import { membersIn } from '../../model/versions.js'
import type { Violation } from '../../schema/explain.js'
import { flatten } from '../../schema/flatten.js'
import { validate } from '../../schema/validate.js'
import type { Order } from '../../store/store.js'
import { fromText, toText } from '../../wire/text-value.js'
import type { Exchange } from '../exchange.js'
import { type BodyParameters, parametersInBody } from './body-parameters.js'
import { memberFiltersIn } from './member-query.js'
import { type Comparison, comparisonIn, ordersIn } from './query-values.js'

type Of<Kind> = Extract<QueryParameter, { kind: Kind }>

/** The schema for a filter's bound or list item: only the field's type and, for a date or a time, its format. */
const typeOf = memo((schema: Schema): Schema => {
  const { type, format } = flatten(schema)
  return { type, format: format === 'date-time' || format === 'date' ? format : undefined }
})

const listOf = (value: Json | undefined): readonly Json[] => (isList(value) ? value : [value ?? null])

/** A day as a bound on an instant, so that it takes in or leaves out the whole day, in UTC. */
const asInstant = (text: string, test: Test): string =>
  /^\d{4}-\d\d-\d\d$/.test(text)
    ? `${text}T${test === 'at most' || test === 'above' ? '23:59:59.999' : '00:00:00'}Z`
    : text

const TEXT: Schema = { type: 'string' }
const FLAG: Schema = { type: 'boolean' }
const WHOLE_NUMBER: Schema = { type: 'integer' }

/** Reads the query by the endpoint's table of parameters and its paging. */
export class QueryReader {
  readonly violations: Violation[] = []
  /** The parameters whose value was not understood, where OpenAPI allows it and so it cannot be refused. */
  readonly ignored: string[] = []
  /** Whether OpenAPI declares the parameters. If so, their own schemas check them, and the fields' rules do not. */
  readonly #declared: boolean
  /** The parameters that a list was sent in its body. */
  readonly #inBody: BodyParameters['texts'] | undefined

  constructor(
    private readonly contract: Contract,
    private readonly exchange: Exchange,
    private readonly endpoint: StatedEndpoint,
    private readonly params: MutableObject,
  ) {
    this.#declared = endpoint.lead === 'declaration'
    const body = takesParametersInBody(endpoint) ? parametersInBody(exchange, endpoint) : undefined
    this.#inBody = body?.texts
    if (body) this.violations.push(...body.violations)
  }

  /** Reads the parameters that only feed expressions. */
  readValues(): void {
    for (const parameter of this.endpoint.parameters) {
      if (parameter.kind !== 'value') continue
      const { name, schema } = parameter
      const value = schema.items
        ? this.#values(name)?.map((text) => fromText(text, schema.items as Schema))
        : this.#typed(name, schema)
      if (value !== undefined && schema.items) this.#check(name, schema, value)
      setOwn(this.params, name, value ?? parameter.default ?? null)
    }
  }

  readFilters(resource: Resource): Term[] {
    const terms: Term[] = []
    for (const parameter of this.endpoint.parameters)
      if (parameter.kind === 'filter')
        terms.push(...this.#filter(parameter, fieldOrMember(resource, parameter.field) as Field))
    return terms
  }

  /** The embeds and references that the request asks for, each as its steps: `customer.address` gives two. */
  readExpansions({ presentation }: Resource): string[][] {
    return this.endpoint.parameters.flatMap((parameter) => {
      if (parameter.kind !== 'expand') return []
      const { name, fields, default: fallback } = parameter
      const words = this.#several(name) ?? fallback?.split(',') ?? []
      const isOffered = (word: string): boolean => fields.some((field) => `${field}.`.startsWith(`${word}.`))
      return words.flatMap((word) => {
        // The steps before the first embed lead through the reply's wrapper, as in `data.customer`.
        const steps = word.trim().split('.')
        const start = steps.findIndex(
          (step, index) => presentation.embeds.has(step) || isOffered(steps.slice(index).join('.')),
        )
        if (start < 0 && (this.#declared || fields.length === 0)) this.ignored.push(name)
        else if (start < 0) this.#refuse(name, `must be one of: ${fields.join(', ')}`)
        return start < 0 ? [] : [steps.slice(start)]
      })
    })
  }

  /** The embeds whose records the request asks to have deleted too. */
  readCascades({ presentation }: Resource): string[] {
    return this.endpoint.parameters.flatMap(({ kind, name }) => {
      const words = kind === 'cascade' ? (this.#several(name) ?? []) : []
      if (words.some((word) => !presentation.embeds.get(word)?.whose)) this.ignored.push(name)
      return words
    })
  }

  readListing(resource: Resource): Listing {
    const terms = this.readFilters(resource)
    let order: Order[] = []
    let directions: boolean[] = []
    let filtersAnyMember = false
    for (const parameter of this.endpoint.parameters) {
      if (parameter.kind === 'sort') order.push(...this.#sort(parameter, resource))
      else if (parameter.kind === 'direction') directions = this.#directions(parameter) ?? directions
      else if (parameter.kind === 'any member' && parameter.meaning === 'sort by')
        order.push(...this.#sortByAny(parameter))
      else if (parameter.kind === 'any member') filtersAnyMember = true
    }
    const { listOrder, sortedBy } = this.endpoint.settings
    const newestFirst =
      (order.length + sortedBy.length === 0 ? directions[0] : undefined) ?? listOrder === 'newest first'
    const falls = (index: number): boolean | undefined => directions[directions.length > 1 ? index : 0]
    order =
      order.length > 0
        ? order.map((one, index) => (falls(index) ? { key: one.key, descending: true } : one))
        : sortedBy.map(({ key, descending }, index) => ({ key, descending: falls(index) ?? descending }))
    const members = filtersAnyMember ? memberFiltersIn(this.exchange, this.endpoint) : undefined
    if (members) this.violations.push(...members.violations)
    const paging = pagingOf(this.endpoint)
    const before = this.#one(paging?.backParameter)
    const position = before ?? (paging && this.#position(paging))
    return {
      terms,
      memberFilters: members?.filters,
      order,
      newestFirst,
      paging,
      size: paging && this.#size(paging, position),
      position,
      isBackward: before !== undefined,
    }
  }

  #refuse(name: string, message: string): undefined {
    this.violations.push({ path: name, message })
  }

  #check(name: string, schema: Schema, value: Json): boolean {
    const [violation] = validate(schema, value)
    if (violation) this.#refuse(name, violation.message)
    return !violation
  }

  #texts(name: string): readonly string[] | undefined {
    return this.#inBody?.get(name) ?? (this.exchange.search === '' ? undefined : this.exchange.query.get(name))
  }

  #one(name: string | undefined): string | undefined {
    const texts = name === undefined ? undefined : this.#texts(name)
    if (this.#declared) return texts?.at(-1) || undefined
    return texts && texts.length > 1 ? this.#refuse(name as string, 'must be given only once') : texts?.[0]
  }

  /** The values of a parameter that takes several. A body has lists for that, so a comma there is part of a value. */
  #values(name: string): readonly string[] | undefined {
    return this.#inBody?.get(name) ?? this.#several(name)
  }

  #several(name: string): string[] | undefined {
    const { query } = this.exchange
    const isItem = (key: string): boolean => key.startsWith(name) && /^\[\d*\]$/.test(key.slice(name.length))
    const items = this.#declared ? [...query].flatMap(([key, texts]) => (isItem(key) ? texts : [])) : []
    return (this.#texts(name) ?? (items.length > 0 ? items : undefined))?.join(',').split(',')
  }

  #typed(name: string | undefined, schema: Schema): Json | undefined {
    const text = this.#one(name)
    if (text === undefined) return undefined
    const value = fromText(text, schema)
    return this.#check(name as string, schema, value) ? value : undefined
  }

  #filter(parameter: Filter, field: Field): Term[] {
    const { name, test, takesOperator, default: fallback } = parameter
    // A second operator or a second value to leave out narrows the list further.
    const isRepeatable = takesOperator || (test === 'is not' && this.#declared)
    const repeats = isRepeatable ? this.#texts(name)?.filter((text) => text !== '') : undefined
    const given = repeats ?? (test === 'one of' ? this.#values(name) : this.#one(name))
    const texts = listOf(given ?? fallback)
      .filter(isScalar)
      .map(toText)
    const comparisons =
      test === 'one of'
        ? [{ test, texts }]
        : texts.map((text) => (takesOperator ? comparisonIn(text) : { test, texts: [text] }))
    return texts.length === 0 ? [] : comparisons.flatMap((comparison) => this.#term(parameter, field, comparison) ?? [])
  }

  #term({ name, orIn }: Filter, field: Field, { test, texts }: Comparison): Term | undefined {
    const whole = flatten(field.schema).items ?? field.schema
    const schemas = {
      'allowed value': whole,
      'allowed values': whole,
      item: typeOf(whole),
      bound: typeOf(whole),
      text: TEXT,
      flag: FLAG,
    }
    const schema = schemas[TEST_MEANINGS[test].takes]
    const values = texts
      .map((text) => (this.#declared && schema.format === 'date-time' ? asInstant(text, test) : fromText(text, schema)))
      .map((value, index) => (isScalar(value) ? value : (texts[index] as string)))
    if (!this.#declared && !values.every((value) => this.#check(name, schema, value))) return undefined
    setOwn(this.params, name, test === 'one of' ? values : (values[0] as Scalar))
    return test === 'one of'
      ? { field: field.name, orIn, test, values }
      : { field: field.name, orIn, test, value: values[0] as Scalar }
  }

  #sort({ name, fields, default: fallback }: Of<'sort'>, resource: Resource): Order[] {
    const words = (this.#several(name) ?? fallback?.split(',') ?? []).map((word) => word.trim())
    if (words.length === 0) return []
    setOwn(this.params, name, words.join(','))
    // A field goes by its name in the request's version, or by the one in the table.
    const known = new Map(fields.filter((field) => !resource.fields.has(field)).map((member) => [member, member]))
    for (const [shown, member] of membersIn(this.contract, resource, this.exchange.version)) {
      if ('field' in member && fields.includes(member.field.name))
        known.set(member.field.name, member.field.name).set(shown, member.field.name)
    }
    const plainOrder = (word: string): Order | undefined => {
      const key = known.get(word.replace(/^-/, ''))
      return key === undefined ? key : { key, descending: word.startsWith('-') }
    }
    const orders = this.#declared ? ordersIn(words.filter(Boolean), known) : words.map(plainOrder)
    if (orders.includes(undefined) && this.#declared) this.ignored.push(name)
    else if (orders.includes(undefined))
      this.#refuse(name, `must be one of: ${[...known.keys()].join(', ')}; with a - before it to sort downwards`)
    return orders.filter(
      (order, index): order is Order =>
        order !== undefined && orders.findIndex((other) => other?.key === order.key) === index,
    )
  }

  #sortByAny({ name }: Of<'any member'>): Order[] {
    const words = (this.#several(name) ?? []).map((word) => word.trim()).filter(Boolean)
    return words.map((word) => ({ key: word.replace(/^-/, ''), descending: word.startsWith('-') }))
  }

  /** Whether each key of the sort is to fall, as in `desc,asc`. One word alone stands for all. */
  #directions({ name, default: fallback }: Of<'direction'>): boolean[] | undefined {
    const text = this.#one(name) ?? fallback
    if (text === undefined) return undefined
    setOwn(this.params, name, text)
    if (/^(asc|desc)/i.test(text)) return text.split(',').map((word) => /^\s*desc/i.test(word))
    return this.#declared ? undefined : this.#refuse(name, 'must be asc or desc')
  }

  #size(paging: Paging, position: string | number | undefined): number | undefined {
    const { sizeParameter, endParameter, defaultSize, largestSize, cutDown } = paging
    const end = this.#atLeast(endParameter, 0)
    const name = end === undefined ? sizeParameter : endParameter
    const size = end === undefined ? this.#atLeast(name, 1) : Math.max(0, end - Number(position ?? 0))
    if (size === undefined) return defaultSize ?? largestSize
    if (largestSize === undefined || size <= largestSize) return size
    return cutDown ? largestSize : this.#refuse(name as string, `must be at most ${largestSize + (end ?? size) - size}`)
  }

  #position({ kind, positionParameter: name, firstPage = 1 }: Paging): string | number | undefined {
    if (kind === 'cursor' || kind === 'after id') return this.#one(name)
    const position = this.#atLeast(name, kind === 'page' ? firstPage : 0)
    return position !== undefined && kind === 'page' ? position - firstPage + 1 : position
  }

  #atLeast(name: string | undefined, least: number): number | undefined {
    const value = this.#typed(name, WHOLE_NUMBER)
    if (value === undefined) return undefined
    // No store holds more records than this, and every store can count to it.
    return Number(value) < least
      ? this.#refuse(name as string, `must be at least ${least}`)
      : Math.min(Number(value), 2 ** 40)
  }
}
