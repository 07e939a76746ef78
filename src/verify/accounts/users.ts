import { isList, isScalar, type Json, type JsonObject, own } from '../../base/json.js'
import { accountsOf, signsUp, userFieldOf } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { FieldRule } from '../../model/field-rules.js'
import { ifStated } from '../../model/open.js'
import { fieldWith, isHidden, type Resource, type Shape } from '../../model/resources.js'
import { parameterNames } from '../../wire/path-template.js'
import { payloadShape, resourceOf } from '../exchange/schemas.js'
import { claimOn } from '../exchange/verdict.js'
import type { Actor } from '../oracle/actor.js'
import { callerKeyOf } from '../oracle/caller-records.js'
import { objectOf } from '../oracle/values.js'
import type { ProbeContext } from '../run/probe-context.js'
import { freshValue } from '../setup/samples.js'
import { Skip } from '../skip.js'
import { type Answer, ask, endpointsOn, expectSuccess, recordIn } from './ask.js'

/** A user that verify has signed up, with one of its sessions. */
export interface User extends Actor {
  /** Its fields, as far as they were sent or shown. */
  readonly record: JsonObject
  /** The session, as signing in showed it. */
  readonly session: JsonObject
  /** Its membership of its tenant. */
  readonly membership?: JsonObject
}

/** The name of the field that has a rule, or an empty one. */
export const nameWith = (shape: Shape | undefined, rule: FieldRule): string =>
  (shape && fieldWith(shape, rule)?.name) ?? ''

export function rolesIn(shape: Shape | undefined, record: JsonObject): string[] {
  const held = own(record, nameWith(shape, 'role'))
  return (isList(held) ? held : [held]).filter((role) => typeof role === 'string')
}

/** The secrets by which a token of these records is presented. */
export function secretsFor(
  { contract, run }: ProbeContext,
  records: Resource | undefined,
  token: Json | undefined,
): Record<string, string> {
  if (typeof token !== 'string') throw new Skip(`no reply shows the token of a new ${records?.name}`)
  run.transport.secrets.add(token)
  const schemes = contract.authentication.schemes.filter((scheme) => scheme.records === records?.name)
  return Object.fromEntries(schemes.map(({ name }) => [name, token]))
}

/** A new password that the endpoint's request allows. */
export function passwordFor({ contract, run }: ProbeContext, endpoint: Endpoint): string {
  const { users } = accountsOf(contract)
  const name = nameWith(users, 'password')
  const schemas = [users, payloadShape(contract, endpoint, 'request')].map((shape) => shape?.fields.get(name)?.schema)
  const password = String(freshValue({ ...schemas[0], ...schemas[1] }, name))
  run.transport.secrets.add(password)
  return password
}

/** Signs in with the login and the password that `record` has. */
export function signIn(context: ProbeContext, record: JsonObject, isUnpaced = false): Promise<Answer> {
  const [endpoint] = endpointsOn(context.contract, accountsOf(context.contract).sessions, 'create')
  if (!endpoint) throw new Skip('no endpoint signs a user in')
  return ask(context, endpoint, { sending: record, isUnpaced })
}

/** The user with a further session. */
export async function withNewSession<Given extends Pick<User, 'record'>>(
  context: ProbeContext,
  user: Given,
): Promise<Given & Pick<User, 'session' | 'secrets'>> {
  const { sessions } = accountsOf(context.contract)
  const answer = await signIn(context, user.record)
  expectSuccess(context, claimOn('caller_refused', answer.endpoint), answer, 'the password is right')
  const session = recordIn(answer)
  return { ...user, session, secrets: secretsFor(context, sessions, own(session, nameWith(sessions, 'token'))) }
}

/** Signs a new user up, and in. The run deletes it at its end, if an endpoint lets it. */
export async function newUser(context: ProbeContext): Promise<User> {
  const { contract, run } = context
  const { users, sessions } = accountsOf(contract)
  const endpoint = endpointsOn(contract, users, 'create').find((one) => signsUp(contract, one))
  if (!endpoint || !users || !sessions) throw new Skip('no endpoint lets anyone sign up')
  const sending = objectOf([[nameWith(users, 'password'), passwordFor(context, endpoint)]])
  const answer = await ask(context, endpoint, { sending })
  const signedUp = { ...answer.input, ...recordIn(answer) }
  const { session, secrets } = await withNewSession(context, { record: signedUp })
  const nameless = { id: 'user', roles: [], secrets }
  const id =
    own(signedUp, users.id.name) ??
    [own(session, userFieldOf(contract, sessions)?.name ?? '')].find(isScalar) ??
    (await idShownTo(context, users, nameless))
  const record = { ...signedUp, ...objectOf([[users.id.name, id]]) }
  const user = { id: String(id), roles: rolesIn(users, record), secrets, record, session }
  for (const leaving of endpointsOn(contract, users, 'delete').slice(0, 1))
    run.farewells.push(() => ask(context, leaving, { as: user, about: record }))
  return user
}

/** The endpoints that show a user its own record. */
export const ownReads = (contract: Contract): Endpoint[] =>
  endpointsOn(contract, accountsOf(contract).users, 'read').filter(
    ({ pathFields, selects }) => pathFields.size === 0 && selects?.text.includes('caller.id'),
  )

/** A user's id, as it can read it. Where no reply ever shows one, any value can stand for it. */
async function idShownTo(context: ProbeContext, users: Resource, user: Actor): Promise<Json> {
  const { contract } = context
  for (const endpoint of ownReads(contract)) {
    const id = own(recordIn(await ask(context, endpoint, { as: user })), users.id.name)
    if (id !== undefined) return id
  }
  const showsIds = (endpoint: Endpoint): boolean =>
    [...(payloadShape(contract, endpoint, 'response')?.fields.keys() ?? [])]
      .flatMap((name) => resourceOf(contract, endpoint)?.fields.get(name) ?? [])
      .some(
        (field) =>
          !isHidden(field) &&
          (field === users.id || field.schema.reference === users.name || callerKeyOf(field) === 'id'),
      )
  if (contract.endpoints.some(showsIds)) throw new Skip('no reply tells a user its own id')
  return freshValue(users.id.schema, users.id.name)
}

/** An endpoint that only reads, needs a credential, and has just admitted this actor. It shows whether a token is good. */
export async function doorFor(context: ProbeContext, actor: Actor): Promise<Endpoint> {
  const { contract, run } = context
  const tenant = actor.tenant === undefined ? undefined : contract.authentication.accounts?.tenantIn?.name
  const doors = contract.endpoints.filter(
    (one) =>
      one.method === 'GET' &&
      ifStated(one.access)?.anyone === false &&
      run.callerPool.admits(one, actor) &&
      parameterNames(one.path).every((name) => name === 'version' || name === tenant),
  )
  let answer: Answer | undefined
  for (const door of doors) {
    answer = await ask(context, door, { as: actor })
    if (answer.isSuccess) break
  }
  if (!answer) throw new Skip('no endpoint that only reads takes this token')
  if (answer.isSuccess || answer.reply.status === 401)
    expectSuccess(context, claimOn('caller_refused', answer.endpoint), answer, 'its token is new')
  recordIn(answer)
  return answer.endpoint
}
