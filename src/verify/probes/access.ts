import { secretFor } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { fieldsSelectedBy } from '../../model/path-lookups.js'
import { isRead } from '../exchange/message.js'
import { actionOf, resourceOf } from '../exchange/schemas.js'
import { claimOn } from '../exchange/verdict.js'
import type { Credential } from '../http/credentials.js'
import type { Actor } from '../oracle/actor.js'
import type { Call } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { foresee } from '../run/setup-context.js'
import { ownCredential } from '../run/tokens.js'
import { checkable } from '../setup/endpoints.js'
import { makeCallersRecords } from '../setup/prepare.js'
import { freshText } from '../setup/samples.js'
import { unlessSkipped } from '../skip.js'
import { callToSpoil, isPredictable, prepared, sendIfRefused } from './calls.js'
import { type Probe, probeOn } from './probe.js'
import { expectNoChange } from './read-back.js'
import { walk } from './walk.js'

const MOST_CALLERS = 8

/** Probes that call each endpoint with no credential, with a wrong one, and as each caller by each scheme. */
export const accessProbes = (contract: Contract): Probe[] =>
  checkable(contract)
    .filter(({ access }) => (ifStated(access)?.requirements.length ?? 0) > 0)
    .map((endpoint) =>
      probeOn(ifStated(endpoint.access)?.anyone ? 'caller_refused' : 'credential_ignored', endpoint, (context) =>
        tryCallers(context, endpoint),
      ),
    )

async function tryCallers(context: ProbeContext, endpoint: Endpoint): Promise<void> {
  const { callerPool } = context.run
  const base = await callToSpoil(context, endpoint)
  const nobody: Call = { ...base, caller: undefined, requirement: undefined }
  const isOpenToAll = ifStated(endpoint.access)?.anyone
  if (!isOpenToAll) for (const call of [nobody, ...forgeries(context, nobody, base.caller)]) await context.send(call)
  const ways = callerPool.actors
    .slice(0, MOST_CALLERS)
    .flatMap((caller) => callerPool.waysIn(endpoint, caller).map((requirement) => ({ caller, requirement })))
  const writers: Pick<Call, 'caller' | 'requirement' | 'proves'>[] = []
  for (const way of [...ways, ...(isOpenToAll ? [{ caller: undefined, requirement: undefined }] : [])]) {
    const by = way.requirement?.map(({ scheme }) => scheme.name).join(' and ')
    const proves = {
      check: 'caller_refused',
      subject: way.caller ? `${way.caller.id} by ${by}` : 'no credential',
      at: endpoint.at,
    } as const
    const call = { ...base, ...way, proves }
    // A caller without its own records would be refused for that, whatever its role.
    if (actionOf(endpoint) === 'create')
      await unlessSkipped(() => context.arrange((setup) => makeCallersRecords(setup, endpoint, way.caller), 2))
    const { requiredRefusals, unpredictableBecause } = await foresee(context, call)
    if (requiredRefusals.length === 0 && !isRead(endpoint)) writers.push({ ...way, proves })
    else if (requiredRefusals.length === 0 && actionOf(endpoint) === 'list')
      await context.attempt(proves, () => walk(context, call, { pages: 2 }), endpoint)
    else if (requiredRefusals.length > 0 || unpredictableBecause === undefined)
      await context.attempt(proves, () => context.send(call), endpoint)
    // A caller of another organisation may also name its own, with the rest of the path as it is.
    const [parameter, tenant] = [endpoint.tenantParameter, way.caller?.tenant]
    if (parameter !== undefined && tenant !== undefined && tenant !== base.caller?.tenant)
      await unlessSkipped(() => sendIfRefused(context, { ...call, path: { ...call.path, [parameter]: tenant } }))
  }
  if (!isPredictable(context, endpoint)) return
  await expectNoChange(context, base)
  for (const way of writers)
    await unlessSkipped(async () =>
      context.send(
        await prepared(context, endpoint, { caller: way.caller, change: (call) => ({ ...call, ...way }) }, 3),
      ),
    )
  const resource = resourceOf(context.contract, endpoint)
  const isScoped = [...(resource?.fields.values() ?? [])].some(({ rules }) => rules.has('tenant') || rules.has('owner'))
  if (
    isScoped &&
    actionOf(endpoint) !== 'create' &&
    actionOf(endpoint) !== 'list' &&
    fieldsSelectedBy(endpoint).length > 0
  )
    context.run.tally.skip(
      claimOn('foreign_record_reached', endpoint),
      'it needs a caller of another tenant or owner whom the endpoint admits',
    )
}

/**
 * Calls with bad credentials: a made-up secret for each way to authenticate, a caller's password under another user,
 * and a caller's secret where only a token will do.
 */
function forgeries(context: ProbeContext, nobody: Call, caller: Actor | undefined): Call[] {
  const { endpoint } = nobody
  const requirements = ifStated(endpoint.access)?.requirements ?? []
  const forge = (why: string, forged: Credential[]): Call => ({
    ...nobody,
    forged,
    flaws: [{ ...claimOn('credential_ignored', endpoint), error: 'unauthenticated', why }],
  })
  const user = caller?.id ?? 'nobody'
  const madeUp = requirements.map((all) =>
    forge(
      'its credential is made up',
      all.map(({ scheme }) => ({ scheme, user, secret: freshText() })),
    ),
  )
  const takesSecrets = context.contract.authentication.schemes.some(({ kind }) => kind === 'Bearer' || kind === 'JWT')
  const misused = requirements.flatMap(([only, ...more]) => {
    if (!only || more.length > 0 || !caller || secretFor(caller, only.scheme.name) === undefined) return []
    const { scheme } = only
    const own = ownCredential(scheme, caller)
    if (scheme.kind === 'Basic')
      return [forge('its user is not the one whose password it has', [{ ...own, user: freshText() }])]
    return 'tokenPath' in scheme && !takesSecrets ? [forge('a secret is no token', [own])] : []
  })
  return [...madeUp, ...misused]
}
