import { hash } from 'node:crypto'
import { remember } from '../../base/memo.js'
import { type Caller, type CallerWithSecret, secretFor, secretsOf } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import type { Credential } from './credentials.js'

/** Looks up callers by credential or by id. */
export interface Directory {
  identify(credential: Credential): Caller | undefined
  /** The current caller with this id, and a digest of its secrets. A token is invalid once either has gone. */
  entryFor(id: string): { readonly caller: Caller; readonly digest: string } | undefined
  readonly listed: readonly Caller[]
  /** Whether any credential of the stated form is admitted. */
  readonly admitsAll: boolean
  /** The tenant, if all the callers have the same one. */
  readonly onlyTenant: string | undefined
}

const digestOf = (secret: string): string => hash('sha256', secret, 'base64')

/** A directory of the listed callers. It compares only digests, so its timing reveals nothing of a secret. */
export function listedCallers(callers: readonly CallerWithSecret[]): Directory {
  const entries = callers.map((listed) => {
    const { secret: _, secrets: __, ...caller } = listed
    return { caller, digest: digestOf(secretsOf(listed).join('\n')) }
  })
  const digestsFor = (scheme: string): Map<string, Caller> =>
    new Map(
      callers.flatMap((listed, index) => {
        const [secret, entry] = [secretFor(listed, scheme), entries[index]]
        return secret === undefined || !entry ? [] : [[digestOf(secret), entry.caller]]
      }),
    )
  const byScheme = new Map<string, Map<string, Caller>>()
  const byId = new Map(entries.map((entry) => [entry.caller.id, entry]))
  const tenants = new Set(callers.map(({ tenant }) => tenant))
  return {
    identify({ scheme, secret, id }) {
      const caller = remember(byScheme, scheme, digestsFor).get(digestOf(secret))
      return id === undefined || id === caller?.id ? caller : undefined
    },
    entryFor: (id) => byId.get(id),
    listed: entries.map(({ caller }) => caller),
    admitsAll: false,
    onlyTenant: tenants.size === 1 ? [...tenants][0] : undefined,
  }
}

/** The tenant of callers that nobody listed. It is a number so that it suits a field of either type. */
export const DEFAULT_TENANT = '1'

/** The contract's roles, and the scopes that its endpoints ask for. */
export function rolesOf({ authentication, endpoints }: Contract): string[] {
  const scopes = endpoints.flatMap(
    ({ access }) =>
      ifStated(access)
        ?.requirements.flat()
        .flatMap((each) => each.scopes) ?? [],
  )
  return [...new Set([...authentication.roles.map(({ name }) => name), ...scopes])]
}

/** A directory that admits any credential, each as a caller of its own with every role. */
export function anyCaller(contract: Contract): Directory {
  const roles = rolesOf(contract)
  return {
    identify: ({ id, secret }) => ({
      id: id || `caller-${hash('sha256', secret).slice(0, 8)}`,
      roles,
      tenant: DEFAULT_TENANT,
    }),
    entryFor: () => undefined,
    listed: [],
    admitsAll: true,
    onlyTenant: DEFAULT_TENANT,
  }
}
