import { entriesOf, isList, isObject, type Json, stringifyJson } from '../../base/json.js'
import { quoted } from '../../infer/names.js'
import type { Evidence } from '../evidence.js'
import type { Tracked } from '../history/model.js'
import type { Observation } from '../traffic/observation.js'

/** A value that is to be explained, and where it was seen. */
export interface Sample {
  readonly value: Json | undefined
  readonly seen: Observation
  readonly record?: Tracked
  /** The exchange in which the service would have made the value. It is undefined for one from before the traffic. */
  readonly made?: Observation
  /** Inside a list that is made from another: the item of that list. */
  readonly item?: Json
}

/** Something that an expression can read, with its value in each sample. */
export interface Atom {
  readonly text: string
  readonly name: string
  /** The other record that it is a member of. */
  readonly holder?: Holder
  /** Whether it is the value at the time of creation, so that what is made from it must be stored. */
  readonly isAtCreation?: boolean
  read(sample: Sample): Json | undefined
}

/** A record that a reference leads to. */
export interface Holder {
  readonly text: string
  /** An expression that is null where there is no such record. */
  readonly reference: string
  readonly resource: Tracked['resource']
  recordFor(sample: Sample): Tracked | undefined
}

/** When an expression is computed: at each reading, once, or at each write. */
export type Timing = 'read' | 'create' | 'write'

export interface Expression {
  readonly kind: 'expression'
  readonly text: string
  /** What it is, as words that can follow "It is". */
  readonly says: string
  readonly timing: Timing
  /** For a value that nobody could foresee: the cells that give its form. */
  readonly madeUp?: { readonly format?: string; readonly allowedValues?: string }
  /** The field's type, where that is a shape. */
  readonly type?: string
}

export type Formula =
  | Expression
  | { readonly kind: 'constant'; readonly value: Json }
  | { readonly kind: 'object'; readonly members: readonly (readonly [string, Formula])[]; readonly says?: string }
  | { readonly kind: 'list'; readonly items: readonly Formula[] }

/** What a formula may use. */
export interface Scope {
  readonly evidence: Evidence
  /** The names that lead to the value. */
  readonly path: readonly string[]
  readonly atoms: readonly Atom[]
  readonly holders: readonly Holder[]
  /** Whether the value is a field's, whose expression can be stored. A template's cannot. */
  readonly isField: boolean
  /** Whether the values may be one record's own data, so that only what several records share is a constant. */
  readonly isData?: boolean
  /** Further ways to explain a value, such as by counting other records. */
  more?(samples: readonly Sample[], name: string): Formula | undefined
  /** Gives a value inside an object a hidden field of its own, and returns the expression that reads it. */
  hoist?(path: readonly string[], samples: readonly Sample[], formula: Expression, holder?: Holder): string
}

export const expression = (text: string, says: string, timing: Timing = 'read'): Expression => ({
  kind: 'expression',
  text,
  says,
  timing,
})

export const constant = (value: Json): Formula => ({ kind: 'constant', value })

/** An object or a list of formulas, or a constant if they all are. */
export function compound(formula: Extract<Formula, { kind: 'object' | 'list' }>): Formula {
  const parts = formula.kind === 'list' ? formula.items : formula.members.map(([, member]) => member)
  const values = parts.flatMap((part) => (part.kind === 'constant' ? [part.value] : []))
  if (values.length < parts.length) return formula
  return constant(
    formula.kind === 'list'
      ? values
      : Object.fromEntries(formula.members.map(([name], index) => [name, values[index]])),
  )
}

export function literal(value: Json): string {
  if (isList(value)) return `[${value.map(literal).join(', ')}]`
  if (isObject(value))
    return `{${entriesOf(value)
      .map(([name, member]) => `${quoted(name)}: ${literal(member)}`)
      .join(', ')}}`
  return typeof value === 'string' ? quoted(value) : stringifyJson(value)
}

export function toExpression(formula: Formula): string {
  switch (formula.kind) {
    case 'constant':
      return literal(formula.value)
    case 'expression':
      return formula.text
    case 'list':
      return `[${formula.items.map(toExpression).join(', ')}]`
    case 'object':
      return `{${formula.members.map(([name, member]) => `${quoted(name)}: ${toExpression(member)}`).join(', ')}}`
  }
}

/** A value as a template that gives just that value. */
export function asTemplate(value: Json): Json {
  if (isList(value)) return value.map(asTemplate)
  if (isObject(value)) return Object.fromEntries(entriesOf(value).map(([name, member]) => [name, asTemplate(member)]))
  return typeof value === 'string' ? value.replaceAll('${', "${'${'}") : value
}

export const inTemplate = (text: string): string => `\${${text}}`

export function toTemplate(formula: Formula): Json {
  switch (formula.kind) {
    case 'constant':
      return asTemplate(formula.value)
    case 'expression':
      return inTemplate(formula.text)
    case 'list':
      return formula.items.map(toTemplate)
    case 'object':
      return Object.fromEntries(formula.members.map(([name, member]) => [name, toTemplate(member)]))
  }
}

const TIMINGS: readonly Timing[] = ['write', 'create', 'read']

export function timingOf(formula: Formula): Timing {
  if (formula.kind === 'constant' || formula.kind === 'expression')
    return formula.kind === 'expression' ? formula.timing : 'read'
  const timings = (formula.kind === 'list' ? formula.items : formula.members.map(([, member]) => member)).map(timingOf)
  return TIMINGS.find((timing) => timings.includes(timing)) ?? 'read'
}

/** What a formula is, as words that can follow "It is". */
export function describe(formula: Formula): string {
  if (formula.kind === 'constant') return 'always the same'
  return ('says' in formula && formula.says) || 'built from constants and other values'
}

/** Whether the service was seen to make these values, so that they are not just data that it held. */
export const isMadeBy = (samples: readonly Sample[], { isField, isData }: Scope): boolean =>
  !isData && (!isField || samples.some(({ made }) => made))
