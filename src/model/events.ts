import type { Position } from '../base/position.js'
import type { Declared } from './declared.js'
import type { Expression, Template } from './expression.js'
import type { OrOpen } from './open.js'

/** One `<action> <Resource>` of a `When` cell. */
export interface Trigger {
  /** An action or a move. */
  readonly action: string
  readonly resource: string
}

/** One row of part 6. Several rows may share a type. With `When` or `Only if` open, it is never raised. */
export interface EventRule {
  readonly type: string
  readonly when: OrOpen<readonly Trigger[]>
  readonly onlyIf?: OrOpen<Expression>
  /** OpenAPI's description of the request that a receiver gets. */
  readonly declared?: Declared
  readonly description?: string
  readonly at: Position
}

export type Signature =
  | { readonly kind: 'Standard Webhooks' }
  | { readonly kind: 'HMAC-SHA256'; readonly header: string }
  | { readonly kind: 'none' }

export interface Events {
  readonly rules: readonly EventRule[]
  readonly body: OrOpen<Template>
  readonly signature: OrOpen<Signature>
  /** The waits between attempts. */
  readonly retries: OrOpen<readonly number[]>
  /** A template below the base path. */
  readonly stream?: { readonly path: string; readonly at: Position }
  readonly version?: string
  /** Where each setting is written, by its name. */
  readonly places: ReadonlyMap<string, Position>
}

/** The events that OpenAPI declares under `webhooks`. The other declared ones are callbacks, which stand under `paths`. */
export const webhooksOf = ({ rules }: Events): (EventRule & { readonly declared: Declared })[] =>
  rules.flatMap(({ declared, ...rule }) =>
    declared && declared.documentPath[0] !== 'paths' ? { ...rule, declared } : [],
  )
