import type { Json } from '../base/json.js'
import type { Contract } from '../model/contract.js'
import type { FieldRule } from '../model/field-rules.js'
import { type Field, isServerOwned } from '../model/resources.js'
import { faultOfSecret } from '../model/secrets.js'

/** What a write does for a rule, besides what `RULES` says of it. */
interface Effect {
  /** What is wrong with a value that a client sent, if anything. */
  readonly faultOf?: (value: Json, field: Field, contract: Contract) => string | undefined
  /** Whether there is more to do once the row is written, so that `save.ts` cannot take its fast path. */
  readonly followsWrite?: true
}

export function isWebAddress(value: Json | undefined): value is string {
  return typeof value === 'string' && /^https?:\/\//i.test(value) && URL.canParse(value)
}

const EFFECTS: Readonly<Record<FieldRule, Effect>> = {
  unique: { followsWrite: true },
  'webhook url': {
    faultOf: (value) => (isWebAddress(value) ? undefined : 'must be an http or https address'),
    followsWrite: true,
  },
  'webhook secret': {
    faultOf: (value, field, contract) => (isServerOwned(field) ? undefined : faultOfSecret(contract, String(value))),
  },
  // `save.ts` makes these the keys of the row.
  id: {},
  tenant: {},
  owner: {},
  // `compute.ts`, `evaluate.ts` and `moves.ts` give these their values.
  recomputed: {},
  derived: {},
  state: {},
  // `assemble.ts` and `present.ts` follow `RULES` for these.
  immutable: {},
  'read-only': {},
  'write-only': {},
  'shown once': {},
  // `expand.ts` shows its records.
  expanded: {},
  // `remove.ts` and `events.ts` read these.
  cascade: {},
  detach: {},
  'webhook events': {},
  // `accounts/secrets.ts` stores and shows these. A new password also ends sessions.
  password: { followsWrite: true },
  token: {},
  'session token': {},
  // `accounts/callers.ts` reads these, and notes who gave a key its role.
  login: {},
  expires: {},
  role: { followsWrite: true },
}

export const effectsOn = ({ rules }: Field): Effect[] => [...rules].map((rule) => EFFECTS[rule])
