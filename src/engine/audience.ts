import { type MutableObject, own, setOwn } from '../base/json.js'
import type { Access, Caller } from '../model/authentication.js'
import { isStatedEndpoint, type StatedEndpoint } from '../model/openness.js'
import type { StoredEvent } from '../store/store.js'
import { contextFor, type Engine } from './context.js'
import { evaluate } from './evaluate.js'
import { Refusal } from './refusal.js'
import { recordIn } from './selection.js'

export const hasRole = (caller: Caller | undefined, { roles }: Access): boolean =>
  roles.length === 0 || roles.some((role) => caller?.roles.includes(role))

const hasScopes = (caller: Caller, { anyone, requirements }: Access): boolean =>
  anyone || requirements.some((all) => all.every(({ scopes }) => scopes.every((scope) => caller.roles.includes(scope))))

/** Whether some `read` or `list` endpoint would show the event's record to this caller. */
export async function maySee(engine: Engine, caller: Caller | undefined, event: StoredEvent): Promise<boolean> {
  if ((event.tenant !== '' && event.tenant !== caller?.tenant) || (event.owner !== '' && event.owner !== caller?.id))
    return false
  for (const endpoint of engine.contract.endpoints) {
    const { does } = endpoint
    if ((does.kind !== 'read' && does.kind !== 'list') || does.resource !== event.resource) continue
    if (!isStatedEndpoint(engine.contract, endpoint) || !hasRole(caller, endpoint.access)) continue
    if (
      (caller ? hasScopes(caller, endpoint.access) : endpoint.access.anyone) &&
      (await selects(engine, endpoint, caller, event))
    )
      return true
  }
  return false
}

/** As if the caller had asked for that very record, and given no query. */
async function selects(
  engine: Engine,
  endpoint: StatedEndpoint,
  caller: Caller | undefined,
  event: StoredEvent,
): Promise<boolean> {
  const shape = engine.contract.shapes.get(event.resource)
  if (!endpoint.selects || !shape) return true
  const self = recordIn(event.record)
  const params: MutableObject = {}
  for (const [name, field] of endpoint.pathFields) setOwn(params, name, own(self, field) ?? null)
  for (const parameter of endpoint.parameters) setOwn(params, parameter.name, parameter.default ?? null)
  try {
    return (
      (await evaluate(contextFor(engine, engine.store.reader, { caller, params }), endpoint.selects, {
        shape,
        self,
      })) === true
    )
  } catch (error) {
    // The record may refer to one that has been deleted since.
    if (error instanceof Refusal) return false
    throw error
  }
}
