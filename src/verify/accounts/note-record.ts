import { type JsonObject, own } from '../../base/json.js'
import type { Resource } from '../../model/resources.js'
import type { Actor } from '../oracle/actor.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'

/**
 * Puts a record that `ask` made in the ledger, so that other records can refer to it, rules can read it, and a list may show it.
 * Keys and invitations are not `isEnrolled`: checks make their own.
 */
export function noteRecord(
  { ledger }: ProbeContext,
  resource: Resource | undefined,
  by: Actor,
  known: JsonObject,
  isEnrolled = true,
): void {
  if (!resource) return
  const stored = [...resource.fields.values()].filter(
    ({ rules }) => !rules.has('derived') && !rules.has('session token'),
  )
  const isKnown = (name: string): boolean => own(known, name) !== undefined
  const span = { sent: 0, received: 0 }
  ledger.put({
    key: Symbol(),
    resource,
    by,
    fields: objectOf(stored.map(({ name }) => [name, own(known, name) ?? undefined])),
    unseen: new Set(stored.map(({ name }) => name).filter((name) => !isKnown(name))),
    lifecycle: isEnrolled ? 'live' : 'lost',
    isBorrowed: true,
    isEnrolled: isEnrolled || undefined,
    mayHaveChildren: true,
    born: span,
    written: span,
    suspect: { check: 'wrong_value', subject: resource.name },
  })
}
