import { type Endpoint, nameOf } from '../model/endpoints.js'
import { ifStated } from '../model/open.js'
import { isStatedEndpoint } from '../model/openness.js'
import { PARTS } from '../model/parts.js'
import { toText } from '../wire/text-value.js'
import { actionOf, resourceOf } from './exchange/schemas.js'
import { claimOn } from './exchange/verdict.js'
import { leftoversOf } from './explore/clean-up.js'
import { idOf, isGone } from './oracle/ledger.js'
import { type CheckResult, isFinding, type Leftover, type Report } from './report.js'
import { foldHabits } from './run/habits.js'
import type { Run } from './run/run.js'
import { levelsOf } from './safety/addresses.js'
import type { Selection } from './selection.js'
import { changesCallers, checkable, endpointsFor } from './setup/endpoints.js'
import { UNREACHED } from './skip.js'

/** The checks that any success exercises, even one that shows no record. */
const OF_ANY_SUCCESS = /^(?:valid_request_refused|wrong_(?:status|media_type|header|envelope|error\w*))$/

/** Draws up the report of a run that has ended. */
export function reportOn(run: Run, selection: Selection, milliseconds: number): Report {
  const { stated, options, coverage, transport, tally } = run
  const selected = stated.endpoints.filter((endpoint) => selection.hasEndpoint(nameOf(endpoint)))
  for (const endpoint of selected) {
    const obstacle = coverage.obstacleAt(nameOf(endpoint))
    if (obstacle !== undefined && !coverage.hasReached(nameOf(endpoint)))
      tally.skip(claimOn('wrong_status', endpoint), obstacle, nameOf(endpoint))
  }
  const results = tally.results(stated).map((result) => unlessIdle(run, result))
  const { checks, unmatched } = withAccepted(results, options.accepted ?? [])
  const mask = (text: string): string => transport.secrets.mask(text)
  const leftovers = [...leftInLedger(run), ...leftoversOf(run)].map((one) => ({
    ...one,
    record: mask(one.record),
    reason: mask(one.reason),
  }))
  return {
    title: stated.title,
    baseUrl: options.baseUrl,
    seed: run.seed,
    requests: transport.client.requests,
    milliseconds,
    reached: selected.filter((endpoint) => coverage.hasReached(nameOf(endpoint))).length,
    operations: selected.length,
    cutShort: coverage.hasLostCredential ? 'the service began to refuse the credential' : transport.cutShortBecause,
    inconclusive: whyInconclusive(run, selected),
    leftBehind: leftovers.length,
    left: leftovers,
    unmatched,
    parts: PARTS.map(({ number, name }) => ({ number, name, state: stated.parts[name].state })),
    endpoints: stated.endpoints.map((endpoint) => {
      const name = nameOf(endpoint)
      const reached = coverage.hasReached(name)
      const obstacle = reached || !selected.includes(endpoint) ? undefined : mask(obstacleAt(run, endpoint, results))
      return { name, requests: coverage.requestsTo(name), reached, obstacle }
    }),
    checks: foldHabits(checks),
  }
}

function obstacleAt({ stated, coverage }: Run, endpoint: Endpoint, results: readonly CheckResult[]): string {
  const name = nameOf(endpoint)
  const own = results.filter(({ endpoints, message }) => endpoints.includes(name) && message !== UNREACHED)
  return (
    coverage.obstacleAt(name) ??
    own.find(({ name }) => name === 'valid_request_refused')?.message ??
    own.find(({ outcome }) => outcome === 'skipped')?.message ??
    (checkable(stated).includes(endpoint) || (changesCallers(stated, endpoint) && isStatedEndpoint(stated, endpoint))
      ? coverage.requestsTo(name) > 0
        ? 'it refused every request, as the contract allows'
        : 'no check of this run was about it'
      : 'the contract leaves it open')
  )
}

const isProtected = ({ access }: Endpoint): boolean => ifStated(access)?.anyone === false

/**
 * Turns a pass into a skip if its subject was never exercised. A service that refuses everything also refuses every bad
 * request, and a list of nothing is in the right order.
 */
function unlessIdle(run: Run, result: CheckResult): CheckResult {
  const { stated, coverage } = run
  const { outcome, part, name, endpoints } = result
  if (outcome !== 'passed' || endpoints.length === 0) return result
  const skipped = (message: string): CheckResult => ({ ...result, outcome: 'skipped', message })
  const reached = stated.endpoints.filter((endpoint) => coverage.hasReached(nameOf(endpoint)))
  // Once some credential has been admitted, the refusal of a wrong one counts, even where no caller has the role.
  if (part === 'authentication' && name.endsWith('_ignored') && reached.some(isProtected)) return result
  const own = reached.filter((endpoint) => endpoints.includes(nameOf(endpoint)))
  if (own.length === 0) return skipped(UNREACHED)
  const unmade = own.map((endpoint) => (actionOf(endpoint) === 'list' ? resourceOf(stated, endpoint)?.name : undefined))
  const isEmpty = unmade.every((resource) => resource !== undefined && !coverage.hasShown(resource))
  return isEmpty && part !== 'authentication' && !OF_ANY_SUCCESS.test(name)
    ? skipped(`no ${unmade[0]} was made or listed`)
    : result
}

/** Why the run says too little of the service to count as a pass, if it does. */
function whyInconclusive({ stated, coverage, transport }: Run, selected: readonly Endpoint[]): string | undefined {
  const { statuses, statusesOfCallers } = coverage
  if (statuses.size === 0) return undefined
  if (statusesOfCallers.size > 0 && [...statusesOfCallers].every((status) => status === 401 || status === 403))
    return 'The service refused the credential every time. Check --callers or -H, and that it has not expired.'
  if (coverage.hasLostCredential) return 'The credential stopped working. Give one that lasts for the whole run.'
  const sendable = selected.filter((endpoint) => checkable(stated).includes(endpoint))
  const deep = sendable.filter((endpoint) => isProtected(endpoint) || levelsOf(stated, endpoint).length > 0)
  if ((deep.length > 0 ? deep : sendable).some((endpoint) => coverage.hasReached(nameOf(endpoint)))) return undefined
  const { base, prefix } = transport.client
  if (!sendable.some((endpoint) => coverage.hasReached(nameOf(endpoint))) && !prefix.endsWith(stated.basePath))
    return `No operation succeeded. The contract’s paths are below ${stated.basePath}: try --base-url ${base.origin}${prefix}${stated.basePath}.`
  if (deep.length === 0) return 'No operation succeeded. Check --base-url, prefix included.'
  const next =
    deep.every(isProtected) && statusesOfCallers.size === 0
      ? 'Give --callers or -H, or see'
      : statuses.has(404) || deep.some((endpoint) => coverage.requestsTo(nameOf(endpoint)) === 0)
        ? 'Give the id of a record with --param, or see'
        : 'See'
  return `No operation that needs a record or a credential succeeded. ${next} why each was not reached.`
}

const tidy = (line: string): string => line.trim().replace(/\s+/g, ' ')

/** Marks the findings that `lines` accept, by their own subject or by that of their habit. */
function withAccepted(
  results: readonly CheckResult[],
  lines: readonly string[],
): { checks: CheckResult[]; unmatched: string[] } {
  const accepted = lines
    .map((line) =>
      tidy(line)
        .replace(/^(?:failed|warned|accepted) /, '')
        .replace(/ \(\d+ cases\)$/, ''),
    )
    .filter((line) => line !== '' && !line.startsWith('#'))
  const namesOf = (result: CheckResult): string[] =>
    isFinding(result) ? [result.subject, result.habit].map((subject) => tidy(`${result.name}: ${subject}`)) : []
  const found = new Set(results.flatMap(namesOf))
  return {
    checks: results.map((result) =>
      namesOf(result).some((name) => accepted.includes(name)) ? { ...result, outcome: 'accepted' } : result,
    ),
    unmatched: accepted.filter((line) => !found.has(line)),
  }
}

/** The records of stated resources that are still there. Those of inferred ones are followed as at open endpoints. */
function leftInLedger({ stated, ledger }: Run): Leftover[] {
  return ledger.all().flatMap((entry) => {
    const { name } = entry.resource
    const [create] = endpointsFor(stated, name, 'create', 'put')
    if (!create || isGone(entry) || entry.isRemoved || entry.isBorrowed) return []
    const canDelete = endpointsFor(stated, name, 'delete').length > 0
    const reason = canDelete ? 'it could not be deleted as it now is' : 'no operation deletes it'
    return [{ record: `${name} ${toText(idOf(entry) ?? null)}`, madeBy: nameOf(create), reason }]
  })
}
