import {
  entriesOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  sameJson,
  setOwn,
} from '../base/json.js'
import type { Path } from '../base/pointer.js'
import type { Entry } from '../har/entry.js'

// A draft is what has been learned, in the words of `x-ninefold`. Rows are kept by name, so that rules can add to them.

export type FieldDraft = {
  readonly type?: string
  readonly format?: string
  readonly required?: boolean
  readonly allowedValues?: string | readonly Json[]
  readonly default?: Json
  readonly serverSets?: string
  readonly rules?: readonly string[]
  readonly example?: Json
  /** The cells that are "not shown" unless some rule fills them. */
  readonly open?: readonly string[]
}

export type GuardDraft = { readonly onlyIf?: string; readonly otherwise?: string }

export type ShapeDraft = {
  readonly fields?: ByName<FieldDraft>
  /** By expression. */
  readonly mustHold?: ByName<{ readonly otherwise: string }>
  readonly records?: readonly JsonObject[]
}

export type MoveDraft = GuardDraft & {
  readonly from?: readonly string[]
  readonly move?: string
  readonly to?: string
  readonly after?: string
  readonly sets?: ByName<string>
}

export type ErrorDraft = {
  readonly condition?: string
  readonly status?: number
  readonly code?: string
  readonly body?: Json
}

export type ParameterDraft = {
  readonly field?: string | readonly string[]
  readonly meaning?: string
  readonly type?: string
  readonly default?: Json
}

export type OperationDraft = GuardDraft & {
  readonly does?: string
  readonly status?: number
  readonly request?: string
  readonly response?: string
  readonly roles?: string
  /** The field that each parameter of the path selects by, in their order. Empty text is none. */
  readonly pathFields?: readonly string[]
  /** Expressions that must all hold. */
  readonly selects?: readonly string[]
  readonly sets?: ByName<string>
  readonly parameters?: ByName<ParameterDraft>
  /** Its settings, templates and limits, by their keys. */
  readonly settings?: JsonObject
  /** By condition or code. */
  readonly errors?: ByName<ErrorDraft>
}

export type Draft = {
  readonly resources?: ByName<ShapeDraft>
  readonly states?: ByName<ByName<MoveDraft>>
  /** By the key of their route. */
  readonly operations?: ByName<OperationDraft>
  readonly schemes?: ByName<{ readonly kind: string; readonly where?: string; readonly lifetime?: string }>
  /** Whether there may be roles, of which the traffic shows nothing. */
  readonly hasOtherRoles?: boolean
  readonly eventTypes?: ByName<{ readonly when: readonly string[] }>
  readonly errors?: ByName<ErrorDraft>
  readonly versions?: ByName<{ readonly deprecated?: string; readonly sunset?: string }>
  readonly changes?: ByName<{
    readonly version: string
    readonly resource: string
    readonly field: string
    readonly change: string
  }>
  /** The settings and templates of the whole service, by part and key. */
  readonly settings?: { readonly [Part in 'events' | 'errors' | 'limits' | 'versioning']?: JsonObject }
}

export type ByName<T> = { readonly [name: string]: T }

/** The row of the errors that stands for all those which were not seen. */
export const OTHERS = 'not shown'

/** Something that the traffic suggests. */
export interface Rule {
  /** What it adds to the draft. */
  readonly adds: Draft
  /** The row of the draft beside which its evidence is written. */
  readonly at: Path
  /** The evidence, in a sentence. */
  readonly says: string
  readonly entries: readonly Entry[]
  /** Whether it is kept although the replay gains nothing by it, since it names what the engine would do anyway. */
  readonly onlyDescribes?: boolean
  /** Whether the service does otherwise than its contract says. */
  readonly departs?: boolean
  /** What to try if this rule is refuted. */
  readonly otherwise?: Rule
}

/** Something that the traffic leaves open, and the request that would settle it. */
export interface Question {
  readonly about: string
  readonly request: string
  /** The field whose changes it is about. A rule that sets that field answers it. */
  readonly field?: { readonly resource: string; readonly name: string }
}

/** The keys whose values replace an earlier rule's, where other objects and lists are merged. */
const WHOLE = new Set(['default', 'body', 'pathFields', 'allowedValues', 'example'])

function merged(base: Json | undefined, more: Json, isSetting: boolean): Json {
  if (isList(base) && isList(more)) return [...base, ...more.filter((item) => !base.some((one) => sameJson(one, item)))]
  if (!isObject(base) || !isObject(more)) return more
  const result: MutableObject = { ...base }
  for (const [key, value] of entriesOf(more)) {
    const isWhole = (isSetting && key.endsWith('Body')) || (WHOLE.has(key) && !isRow(own(base, key)))
    setOwn(result, key, isWhole ? value : merged(own(base, key), value, isSetting || key === 'settings'))
  }
  return result
}

/** Whether a value is a field's row, and not a cell. A field may itself be called `default` or `body`. */
const isRow = (value: Json | undefined): boolean => isObject(value) && Object.hasOwn(value, 'open')

export const draftOf = (rules: readonly Rule[]): Draft =>
  rules.reduce<Json>((draft, { adds }) => merged(draft, adds, false), {}) as Draft

export const fieldRule = (resource: string, name: string, field: FieldDraft): Pick<Rule, 'adds' | 'at'> => ({
  adds: { resources: { [resource]: { fields: { [name]: { open: [], ...field } } } } },
  at: ['resources', resource, 'fields', name],
})

export const operationRule = (key: string, operation: OperationDraft): Pick<Rule, 'adds' | 'at'> => ({
  adds: { operations: { [key]: operation } },
  at: ['operations', key],
})

/** Several additions to a draft as one. */
export const together = (...drafts: readonly (Draft | undefined)[]): Draft =>
  drafts.reduce<Json>((draft, adds) => merged(draft, adds ?? {}, false), {}) as Draft

export const entriesIn = (
  items: readonly ({ readonly entry: Entry } | { readonly seen: { readonly entry: Entry } })[],
): Entry[] =>
  [...new Set(items.map((item) => ('entry' in item ? item.entry : item.seen.entry)))].sort((a, b) => a.began - b.began)
