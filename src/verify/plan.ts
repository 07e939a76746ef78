import type { Contract } from '../model/contract.js'
import type { Endpoint } from '../model/endpoints.js'
import { accessProbes } from './probes/access.js'
import { actionProbes, clockProbes } from './probes/actions.js'
import { badRequestProbes, bodySizeProbes } from './probes/bad-requests.js'
import { conditionalProbes } from './probes/conditional.js'
import { linkProbes } from './probes/declared-links.js'
import { dueTimeProbes } from './probes/due-times.js'
import { effectProbes } from './probes/effects.js'
import type { Listening } from './probes/events.js'
import { fieldProbes } from './probes/fields.js'
import { fileProbes } from './probes/files.js'
import { edgeProbes, guardProbes } from './probes/guards.js'
import { hidingProbes } from './probes/hiding.js'
import { idempotencyProbes, keysKeptProbes } from './probes/idempotency.js'
import { inferredProbes } from './probes/inferred.js'
import { integrityProbes } from './probes/integrity.js'
import { invalidInputProbes } from './probes/invalid-input.js'
import { keyProbes } from './probes/keys.js'
import { filterProbes } from './probes/lists.js'
import { moveProbes } from './probes/moves.js'
import { reachProbes, visitProbe } from './probes/open-endpoints.js'
import { organisationProbes } from './probes/organisations.js'
import { largestSizeProbes, pageSizeProbes, pagingProbes } from './probes/paging.js'
import type { Probe } from './probes/probe.js'
import { raceProbes } from './probes/races.js'
import { rateProbes } from './probes/rates.js'
import { retryProbes } from './probes/retries.js'
import { rulesOfOthersProbes } from './probes/rules-of-others.js'
import { sequenceProbes } from './probes/sequences.js'
import { sessionProbes } from './probes/sessions.js'
import { surveyProbes } from './probes/survey.js'
import { timerChangeProbes } from './probes/timer-changes.js'
import { timerProbes } from './probes/timers.js'
import { tokenProbes } from './probes/tokens.js'
import { uniqueWithProbes } from './probes/unique-with.js'
import { versionProbes } from './probes/versions.js'
import { viewpointProbes } from './probes/viewpoints.js'
import { patternOf } from './safety/addresses.js'
import { asWritten, isOpenEndpoint, openEndpoints } from './setup/endpoints.js'

/** A probe with the contract to run it against. */
export interface Planned extends Probe {
  /** The contract that it tests: as it is written, or with its proposals. */
  readonly contract: Contract
}

/** The probes of a run, in phases that run one after another. */
export interface Plan {
  /** Probes that run before the first write. The other phases rely on them, so no filter removes them. */
  readonly survey: readonly Planned[]
  readonly opening: readonly Planned[]
  /** The probes of stated behaviour. The cheap and grave ones come first, since time may run out. */
  readonly main: readonly Planned[]
  readonly audit: readonly Planned[]
  /** The probes of open endpoints. Their writes have unknown effects, so they run apart from all that is predicted. */
  readonly open: readonly Planned[]
  /** Probes that use up a rate, which would spoil other checks. */
  readonly last: readonly Planned[]
}

/** Plans the probes for which `isSelected` is true, and those that they need. */
export function planFor(
  stated: Contract,
  proposals: Contract | undefined,
  listening: Listening,
  isSelected: (probe: Planned) => boolean,
): Plan {
  // The guesses about an ordinary document fill its tables, and are tested with them. Those about OpenAPI come apart.
  const inferred = stated.endpoints.some(({ declared }) => declared) ? proposals : undefined
  const contract = inferred ? stated : (proposals ?? stated)
  const against = (tested: Contract, probes: readonly Probe[]): Planned[] =>
    probes.map((probe) => ({ ...probe, contract: tested }))
  const asStated = (...probes: Probe[][]): Planned[] => against(stated, probes.flat()).filter(isSelected)
  const asProposed = (...probes: Probe[][]): Planned[] => against(contract, probes.flat()).filter(isSelected)
  const isOpen = ({ endpoint }: Probe): boolean => endpoint !== undefined && isOpenEndpoint(stated, endpoint)

  const access = asStated(accessProbes(stated))
  const spoiling = asStated(
    versionProbes(stated),
    badRequestProbes(stated),
    bodySizeProbes(stated),
    invalidInputProbes(stated),
  )
  const last = asStated(rateProbes(stated))
  const main = [
    ...access.filter((probe) => !isOpen(probe)),
    // These mostly wait, and the others can run meanwhile.
    ...asStated(
      retryProbes(stated),
      tokenProbes(stated),
      timerProbes(stated),
      timerChangeProbes(stated),
      dueTimeProbes(stated),
      keysKeptProbes(stated),
    ),
    ...asProposed(actionProbes(contract), clockProbes(contract), filterProbes(contract), pagingProbes(contract)),
    ...asProposed(largestSizeProbes(contract), moveProbes(contract), guardProbes(contract)),
    ...asProposed(fieldProbes(contract, 'outside'), integrityProbes(contract)),
    ...asStated(hidingProbes(stated), uniqueWithProbes(stated)),
    ...asStated(effectProbes(stated), listening.triggers()),
    ...asStated(fileProbes(stated)),
    ...spoiling.filter((probe) => !isOpen(probe)),
    ...asProposed(idempotencyProbes(contract), conditionalProbes(contract), viewpointProbes(contract)),
    ...asProposed(fieldProbes(contract, 'inside'), pageSizeProbes(contract, 'default')),
    ...asStated(raceProbes(stated), edgeProbes(stated), rulesOfOthersProbes(stated), pageSizeProbes(stated, 'largest')),
    ...asProposed(sequenceProbes(contract)),
  ]
  const checks = [...access, ...spoiling, ...asStated(linkProbes(stated))].filter(isOpen)
  const guessed = inferred ? against(inferred, inferredProbes(stated, inferred)).filter(isSelected) : []
  const needing = [...asStated(openEndpoints(stated).map(visitProbe)), ...checks, ...guessed, ...last.filter(isOpen)]
  const wanted = [...new Set(needing.flatMap(({ endpoint }) => (endpoint ? asWritten(stated, endpoint) : [])))]
  // A DELETE uses its record up, so each is checked and then sent, children before their parents.
  const depthOf = (endpoint: Endpoint): number => patternOf(stated, endpoint).split('/').length
  const deletes = wanted.filter(({ method }) => method === 'DELETE').sort((a, b) => depthOf(b) - depthOf(a))
  const open = [
    ...asStated(sessionProbes(stated), keyProbes(stated), organisationProbes(stated)),
    ...against(stated, reachProbes(stated, wanted)),
    ...checks.filter(({ endpoint }) => endpoint?.method !== 'DELETE'),
    ...guessed,
    ...deletes.flatMap((endpoint) =>
      against(stated, [...checks.filter((one) => one.endpoint === endpoint), visitProbe(endpoint)]),
    ),
  ]
  return {
    survey: main.length > 0 ? against(contract, surveyProbes(contract)) : [],
    opening: asStated(listening.opening()),
    main,
    audit: asStated(listening.closing()),
    open: open.map((probe) => ({ ...probe, resources: 'all' })),
    last,
  }
}
