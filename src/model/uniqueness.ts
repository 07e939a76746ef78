import { memo } from '../base/memo.js'
import type { Field, Shape } from './resources.js'

/** One rule `unique`: no two records have the same values in all of `fields`. */
export interface Uniqueness {
  /** The field that has the rule. A record with no value in it is exempt. */
  readonly field: Field
  /** The fields named after `with`, and then `field`. */
  readonly fields: readonly Field[]
  /** Whether letter case is ignored in `field`. */
  readonly inAnyCase: boolean
}

/** Whether the field has the rule `unique` in any of its forms. */
export const hasUniqueness = ({ rules, unique }: Field): boolean => rules.has('unique') || unique !== undefined

export const uniquenessesOf = memo(({ fields }: Shape): readonly Uniqueness[] =>
  [...fields.values()].filter(hasUniqueness).map((field) => ({
    field,
    fields: [...(field.unique?.with ?? []).flatMap((name) => fields.get(name) ?? []), field],
    inAnyCase: field.unique?.inAnyCase ?? false,
  })),
)

const asWritten = (name: string): string => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name))

/** The field's rule `unique` as a contract writes it, if it has one. */
export function showUniqueness(field: Field): string | undefined {
  const { inAnyCase, with: others = [] } = field.unique ?? {}
  const scope = others.length > 0 ? ` with ${others.map(asWritten).join(' and ')}` : ''
  return hasUniqueness(field) ? `unique${inAnyCase ? ' in any case' : ''}${scope}` : undefined
}

/** A field's rules as a contract writes them. A list of fields comes last, so that no rule is read as one of them. */
export const showRules = (field: Field): string[] =>
  field.unique
    ? [...[...field.rules].filter((rule) => rule !== 'unique'), showUniqueness(field) ?? '']
    : [...field.rules]
