import type { Json } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { FieldRule } from '../../model/field-rules.js'
import { type Field, isUnnameable } from '../../model/resources.js'
import { faultOfSecret } from '../../model/secrets.js'

/** A reason for which a service must refuse a value as `invalid`, may do so, or may do so but is not expected to. */
export interface Objection {
  readonly why: string
  readonly refusal: 'required' | 'likely' | 'allowed'
}

type Objecting = (value: Json, contract: Contract) => Objection | undefined

/**
 * No objection. The oracle predicts such a rule elsewhere: from other records, from the record's past, or in what a
 * reply shows.
 */
const NONE: Objecting = () => undefined

const BY_RULE: Readonly<Record<FieldRule, Objecting>> = {
  id: (value) => (isUnnameable(value) ? { why: 'is one that no path can name', refusal: 'likely' } : undefined),
  'webhook secret': (value, contract) =>
    typeof value === 'string' && faultOfSecret(contract, value)
      ? { why: 'is too weak to sign with', refusal: 'likely' }
      : undefined,
  'webhook url': (value) =>
    /^https?:\/\//i.test(String(value))
      ? { why: 'is a private address', refusal: 'allowed' }
      : { why: 'is neither http nor https', refusal: 'required' },
  recomputed: NONE,
  derived: NONE,
  state: NONE,
  tenant: NONE,
  owner: NONE,
  unique: NONE,
  immutable: NONE,
  'read-only': NONE,
  'write-only': NONE,
  'shown once': NONE,
  cascade: NONE,
  detach: NONE,
  expanded: NONE,
  'webhook events': NONE,
  login: NONE,
  password: NONE,
  token: NONE,
  'session token': NONE,
  expires: NONE,
  role: NONE,
}

/** What a field's rules have against a value that its type and `Allowed values` admit. */
export const objectionsTo = (contract: Contract, { rules }: Field, value: Json): Objection[] =>
  [...rules].flatMap((rule) => BY_RULE[rule](value, contract) ?? [])
