import type { Row } from '../../store/store.js'
import type { Context, WriteContext } from '../context.js'

// A key's role is lent by its user. Roles have no order, so a demotion can only be told from the roles that the user
// had when the key got its role. Those are noted beside the key.

const noteOn = ({ seq }: Row): string => `roles behind key ${seq}`

export async function noteRolesBehind({ store }: WriteContext, key: Row, ofUser: readonly string[]): Promise<void> {
  await store.setValue('tokens', noteOn(key), JSON.stringify(ofUser), null)
}

/** Expires the note on a deleted key, so that the next clean-up removes it. */
export async function forgetRolesBehind({ store }: WriteContext, key: Row): Promise<void> {
  await store.setValue('tokens', noteOn(key), '', 0)
}

/** Whether a user can still lend a key its roles: it has those itself, or has lost none of its own since. */
export async function canStillLend(
  { store, now }: Context,
  key: Row,
  ofKey: readonly string[],
  ofUser: readonly string[],
): Promise<boolean> {
  const hasAll = (roles: readonly string[]): boolean => roles.every((role) => ofUser.includes(role))
  if (hasAll(ofKey)) return true
  return hasAll(JSON.parse((await store.getValue('tokens', noteOn(key), now)) ?? '[]') as string[])
}
