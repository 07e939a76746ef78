import { own, type Scalar } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { holderOfToken, recordsWith, userAsCaller } from '../../engine/accounts/callers.js'
import { contextFor, type Engine, type Secrets } from '../../engine/context.js'
import { create } from '../../engine/create.js'
import { storedIn } from '../../engine/selection.js'
import { accountsOf, userFieldOf } from '../../model/accounts.js'
import { admits, type Caller } from '../../model/authentication.js'
import { isOpen } from '../../model/open.js'
import { fieldWith, type Resource } from '../../model/resources.js'
import type { Mock } from '../mock.js'

/** A caller that the page can act as, under a name that tells it from the others. */
export interface Persona {
  readonly name: string
  readonly caller: Caller
}

const MOST_USERS = 50

/** The mock's own callers, and then its first users: each once for every organisation that it is in, those that may call most first. */
export async function personasOf({ definition, runtime }: Mock): Promise<Persona[]> {
  const { engine } = runtime.service
  const { users, memberships } = accountsOf(engine.contract)
  const personas = definition.callers.map((caller) => ({ name: caller.id, caller }))
  if (!users) return personas
  const ofUsers: Persona[] = []
  const context = contextFor(engine, engine.store.reader, {})
  const field = memberships && userFieldOf(engine.contract, memberships)
  const rows = await context.store.rows({ resource: users.name, tenant: '', owner: '', terms: [], limit: MOST_USERS })
  for (const user of rows.map(storedIn)) {
    const login = String(own(user.record, (fieldWith(users, 'login') ?? users.id).name))
    const held = field ? await recordsWith(context, memberships, field, own(user.record, users.id.name) as Scalar) : []
    for (const tenant of held.length > 0 ? new Set(held.map(({ row }) => row.tenant)) : [undefined]) {
      const caller = await userAsCaller(context, user, tenant)
      if (caller) ofUsers.push({ name: tenant === undefined ? login : `${login} in ${tenant}`, caller })
    }
  }
  const reach = ({ caller }: Persona): number =>
    Number(caller.tenant !== undefined) +
    engine.contract.endpoints.filter(({ access }) => !isOpen(access) && admits(access, caller)).length
  return [...personas, ...ofUsers.sort((a, b) => reach(b) - reach(a))]
}

const tokensOf = memo((_: Engine) => new Map<string, string>())

/** The token of a session that the console has started for a user. It starts another once that one has ended. */
export async function sessionTokenFor(engine: Engine, sessions: Resource, caller: Caller): Promise<string> {
  const kept = tokensOf(engine).get(caller.id)
  if (kept && (await holderOfToken(contextFor(engine, engine.store.reader, {}), sessions, kept))) return kept
  const secrets: Secrets = { hashes: new Map(), tokens: new Map() }
  await engine.store.write((transaction) =>
    create(contextFor(engine, transaction, { caller, secrets, params: {} }), sessions, { sent: {}, actions: [] }),
  )
  const token = [...secrets.tokens.values()].at(-1) ?? ''
  tokensOf(engine).set(caller.id, token)
  return token
}
