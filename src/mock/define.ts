import { randomUUID } from 'node:crypto'
import type { Topic } from '../infer/proposal.js'
import { withProposals } from '../infer/with-proposals.js'
import type { Loaded } from '../load/loaded.js'
import type { Caller } from '../model/authentication.js'
import type { Contract } from '../model/contract.js'
import { PARTS } from '../model/parts.js'
import { anyCaller, DEFAULT_TENANT, listedCallers, rolesOf } from '../server/auth/directory.js'
import { missingHandlers } from '../server/handlers/load.js'
import { tell } from '../server/log.js'
import type { MockOptions } from '../server/options.js'
import { callersOf, fingerprintOf, handlersOf, logOf } from '../server/start.js'
import type { MockDefinition } from './definition.js'
import { examplePairer } from './paired-examples.js'
import type { Passes } from './passes.js'
import { sampleResponders } from './sample-responders.js'

/** Builds a mock's definition from the contract and the files beside it. */
export async function defineMock(stated: Loaded, options: MockOptions, passes: Passes): Promise<MockDefinition> {
  const { loaded, inferred, topics, hasGuesses } = await withProposals(stated)
  const { contract } = loaded
  const handlers = await handlersOf(options)
  const missing = missingHandlers(contract, handlers)
  if (missing) tell(logOf(options), 'warning', `${missing.message}\n${missing.hint}`)
  const listed =
    callersOf(contract, options.callers) ??
    (handlers?.hooks.caller || contract.authentication.accounts ? [] : undefined)
  const directory = listed ? listedCallers(listed) : anyCaller(contract)
  // Use the directory's own caller objects, since a token is tied to its caller by them.
  const callers = listed?.flatMap(({ id }) => directory.entryFor(id)?.caller ?? []) ?? madeUpCallers(contract)
  // A store in memory has never seen the contract, so a large one need not be hashed.
  const fingerprint = (options.db ?? 'memory') === 'memory' ? randomUUID() : fingerprintOf(stated, hasGuesses)
  return {
    command: 'mock',
    contract,
    stated,
    handlers,
    quotesRules: true,
    pairExamples: options.dynamic || options.ignoreExamples ? undefined : examplePairer(contract, inferred),
    strictParents: options.strictParents,
    inferred,
    findings: topics.flatMap(findingsIn),
    notes: stated.document?.notes ?? [],
    callers,
    passes,
    directory: passes.beside(directory, callers),
    fingerprint,
    guessedFingerprint: hasGuesses || stated.document ? fingerprint : undefined,
    sampleResponderFor: sampleResponders(contract, options),
  }
}

/** Makes up a caller with every role and one for each role, so that a refusal can be seen without a callers file. */
function madeUpCallers(contract: Contract): Caller[] {
  const { roles } = contract.authentication
  const all = { id: 'tester', roles: rolesOf(contract), tenant: DEFAULT_TENANT }
  const each = roles.map(({ name }) => ({
    id: `${name.replace(/\W+/g, '-')}-tester`,
    roles: [name],
    tenant: DEFAULT_TENANT,
  }))
  return [all, ...each]
}

/** A topic's proposals that are not about one endpoint. Their keys, at the root of `x-ninefold`, name their parts. */
const findingsIn = ({ title, proposals }: Topic): MockDefinition['findings'] =>
  proposals
    .filter(({ endpoint }) => !endpoint)
    .map(({ keys, evidence }) => ({
      title,
      evidence,
      parts: PARTS.map(({ name }) => name).filter((name) => keys[name] !== undefined),
    }))
