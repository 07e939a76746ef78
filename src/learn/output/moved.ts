import { Failure } from '../../base/failure.js'
import type { JsonObject } from '../../base/json.js'
import { valueAt } from '../../base/pointer.js'
import type { Loaded } from '../../load/loaded.js'

/** The contract that was given. `moves` are the first actions of its overlay, where the service has another base path. */
export interface Stated extends Loaded {
  readonly moves?: readonly JsonObject[]
}

/** The contract below another base path. Its `openapi` stays that of the file, to which the whole overlay applies. */
export async function movedTo(basePath: string, { contract, openapi }: Loaded): Promise<Stated> {
  if (!openapi)
    throw new Failure(
      `The service has the contract’s endpoints below ${basePath || '/'}, and the contract has them below ${contract.basePath || '/'}.`,
      basePath
        ? `Give the contract the setting "Base path", with the value ${basePath}.`
        : 'Remove the contract’s setting "Base path".',
    )
  const has = (key: string): boolean => valueAt(openapi.document, [key]) !== undefined
  const path = basePath || '/'
  const moves: JsonObject[] = [
    // An update would add to the list of servers.
    ...(has('servers') ? [{ target: '$.servers', remove: true }] : []),
    { target: '$', update: has('swagger') ? { basePath: path } : { servers: [{ url: path }] } },
  ]
  const moved = await openapi.withOverlay({
    overlay: '1.0.0',
    info: { title: 'Base path', version: '1' },
    actions: moves,
  })
  return { ...moved, openapi, moves }
}
