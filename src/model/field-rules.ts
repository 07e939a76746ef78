import type { SchemaType } from './schema.js'

export type FieldRule =
  | 'id'
  | 'recomputed'
  | 'derived'
  | 'state'
  | 'tenant'
  | 'owner'
  | 'unique'
  | 'immutable'
  | 'read-only'
  | 'write-only'
  | 'shown once'
  | 'cascade'
  | 'detach'
  | 'expanded'
  | 'webhook url'
  | 'webhook events'
  | 'webhook secret'
  | 'login'
  | 'password'
  | 'token'
  | 'session token'
  | 'expires'
  | 'role'

/** What a rule means for its field, as far as every part of Ninefold must agree on it. */
export interface RuleMeaning {
  /** Whether a client's value is ignored. `Server sets` has the same effect. */
  readonly isServerOwned: boolean
  /** Whether the value stays as it was created. */
  readonly isFixed: boolean
  readonly shownIn: 'every reply' | 'the first reply' | 'no reply'
  /** Whether at most one field of a resource can have the rule, as with `id` or `tenant`. */
  readonly isSingle: boolean
  /** The types that it suits. */
  readonly types: readonly SchemaType[] | 'any'
  readonly needs: 'Server sets' | 'a reference' | 'nothing'
}

const PLAIN: RuleMeaning = {
  isServerOwned: false,
  isFixed: false,
  shownIn: 'every reply',
  isSingle: false,
  types: 'any',
  needs: 'nothing',
}

const ONE_TEXT: RuleMeaning = { ...PLAIN, isSingle: true, types: ['string'] }
const HOLDER: RuleMeaning = {
  ...PLAIN,
  isServerOwned: true,
  isFixed: true,
  isSingle: true,
  types: ['string', 'integer'],
}

/**
 * The meaning of each field rule. Code that needs to know more has a `Record<FieldRule, …>` of its own, so that the
 * compiler reports it when a rule is added.
 */
export const RULES: Readonly<Record<FieldRule, RuleMeaning>> = {
  id: { ...PLAIN, isFixed: true, isSingle: true, types: ['string', 'integer', 'number'] },
  recomputed: { ...PLAIN, needs: 'Server sets' },
  derived: { ...PLAIN, needs: 'Server sets' },
  state: { ...PLAIN, isServerOwned: true, isSingle: true, types: ['string'] },
  tenant: HOLDER,
  owner: HOLDER,
  unique: { ...PLAIN, types: ['string', 'integer', 'number', 'boolean'] },
  immutable: { ...PLAIN, isFixed: true },
  'read-only': { ...PLAIN, isServerOwned: true },
  'write-only': { ...PLAIN, shownIn: 'no reply' },
  'shown once': { ...PLAIN, shownIn: 'the first reply' },
  cascade: { ...PLAIN, needs: 'a reference' },
  detach: { ...PLAIN, needs: 'a reference' },
  expanded: { ...PLAIN, needs: 'a reference' },
  'webhook url': { ...PLAIN, isSingle: true, types: ['string'] },
  'webhook events': { ...PLAIN, isSingle: true, types: ['array', 'string'] },
  'webhook secret': { ...PLAIN, isSingle: true, types: ['string'] },
  login: ONE_TEXT,
  password: { ...ONE_TEXT, shownIn: 'no reply' },
  token: { ...ONE_TEXT, isServerOwned: true, isFixed: true, shownIn: 'the first reply' },
  'session token': { ...ONE_TEXT, isServerOwned: true },
  expires: ONE_TEXT,
  role: { ...PLAIN, isSingle: true, types: ['string', 'array'] },
}

export const FIELD_RULES = Object.keys(RULES) as readonly FieldRule[]
