import type { FieldRule } from './field-rules.js'
import type { Field } from './resources.js'

/** What a rule means for the records that were stored before an edit. */
export interface StoredMeaning {
  /**
   * What it asks of them. A `key` is part of the address under which a record is stored, so it cannot move to another
   * field. `distinct values` may be lacking where the rule is new, or the edit gives the field values. Values that
   * were stored before the rule are not `hashes`.
   */
  readonly asks: 'nothing' | 'a key' | 'distinct values' | 'hashes'
  /** Stronger rules. Records that kept one of these keep this one too. */
  readonly followsFrom?: readonly FieldRule[]
  /** Whether a `Fill` may give the field its values, or else why not. */
  readonly fill: 'allowed' | { readonly whyNot: string }
}

const PLAIN: StoredMeaning = { asks: 'nothing', fill: 'allowed' }

const KEY: StoredMeaning = { asks: 'a key', fill: { whyNot: 'A record stays under its id, tenant and owner.' } }

const COMPUTED: StoredMeaning = { ...PLAIN, fill: { whyNot: '"Server sets" gives stored records their value too.' } }

/** The stored meaning of each field rule. `check`, `serve` and `diff` all read it here. */
export const STORED_RULES: Readonly<Record<FieldRule, StoredMeaning>> = {
  id: KEY,
  tenant: KEY,
  owner: KEY,
  recomputed: COMPUTED,
  derived: COMPUTED,
  unique: { ...PLAIN, asks: 'distinct values', followsFrom: ['id'] },
  state: PLAIN,
  immutable: PLAIN,
  'read-only': PLAIN,
  'write-only': PLAIN,
  'shown once': PLAIN,
  cascade: PLAIN,
  detach: PLAIN,
  expanded: PLAIN,
  'webhook url': PLAIN,
  'webhook events': PLAIN,
  'webhook secret': PLAIN,
  login: PLAIN,
  password: { asks: 'hashes', fill: { whyNot: 'Only the hash of a password is stored.' } },
  token: { ...PLAIN, fill: { whyNot: 'Only the digest of a token is stored.' } },
  'session token': { ...PLAIN, fill: { whyNot: 'It is never stored.' } },
  expires: PLAIN,
  role: PLAIN,
}

/** The field's rules that ask this of stored records. */
export const rulesAsking = ({ rules }: Field, what: StoredMeaning['asks']): FieldRule[] =>
  [...rules].filter((rule) => STORED_RULES[rule].asks === what)

/** The rule that keeps a field from having a `Fill`, and why. */
export function barToFill({
  rules,
  schema,
}: Field): { readonly rule: FieldRule | 'file'; readonly whyNot: string } | undefined {
  if (schema.file) return { rule: 'file', whyNot: 'Only an upload can give a file.' }
  for (const rule of rules) {
    const { fill } = STORED_RULES[rule]
    if (fill !== 'allowed') return { rule, ...fill }
  }
  return undefined
}
