import { Failure } from '../base/failure.js'
import { isError } from '../load/diagnostics/report.js'
import type { Loaded } from '../load/loaded.js'
import { nameOf } from '../model/endpoints.js'
import { overlayOf } from './overlay.js'
import type { Proposal, Topic } from './proposal.js'
import { propose } from './propose.js'
import { byRank } from './source.js'
import { aroundWritten, neededByWritten } from './written.js'

/** How contracts name the schema of their errors, which some then refer to from no operation. */
const ERROR_NAME =
  /^(?:api|http|generic|standard)?[-_.]?(?:error|problem)(?:[-_]?(?:response|body|model|details?|message|dto))?$/i

/** A contract with proposals applied, and a record of which were kept and dropped. */
export interface Proposed {
  /** The contract with the overlay applied. */
  readonly loaded: Loaded
  /** The evidence for each endpoint whose behaviour is a proposal, by its name. */
  readonly inferred: ReadonlyMap<string, readonly string[]>
  readonly topics: readonly Topic[]
  /** The proposals that clash with the contract, or with one of a higher rank. */
  readonly dropped: readonly Proposal[]
  /** Whether `loaded` holds anything that the contract does not say. */
  readonly hasGuesses: boolean
}

/** A contract together with all that can be inferred of what it leaves open. The exact language gives no evidence. */
export async function withProposals(loaded: Loaded): Promise<Proposed> {
  if (loaded.document) {
    const { withGuesses, guessed, notes } = loaded.document
    const hasGuesses = notes.some(({ kind }) => kind === 'guess')
    return { loaded: withGuesses, inferred: guessed, topics: [], dropped: [], hasGuesses }
  }
  const topics =
    loaded.openapi && !loaded.diagnostics.some(isError)
      ? aroundWritten(
          loaded,
          propose(loaded.contract, () => loaded.openapi?.schemaNamed(ERROR_NAME)),
        )
      : []
  const all = topics.flatMap(({ proposals }) => proposals)
  const needed = await neededByWritten(loaded, all)
  const further = all.filter((one) => !needed.proposals.includes(one))
  const accepted = await accept(loaded, needed, byRank(further))
  const { proposals } = accepted
  const kept = new Set(proposals)
  const inferred = new Map(
    proposals.flatMap(({ endpoint, keys, evidence }) => (endpoint && keys.does ? [[nameOf(endpoint), evidence]] : [])),
  )
  const soundTopics = topics.map((topic) => ({ ...topic, proposals: topic.proposals.filter((one) => kept.has(one)) }))
  return {
    loaded: accepted.loaded,
    inferred,
    topics: soundTopics.filter(({ proposals }) => proposals.length > 0),
    dropped: all.filter((one) => !kept.has(one)),
    hasGuesses: kept.size > 0,
  }
}

interface Accepted {
  readonly loaded: Loaded
  readonly proposals: readonly Proposal[]
}

/**
 * Applies as many of `further` as fit the contract. Those that clash are found by bisection, so that no other is lost
 * with them. Of two that clash with each other, the earlier stays.
 */
async function accept(original: Loaded, sound: Accepted, further: readonly Proposal[]): Promise<Accepted> {
  if (further.length === 0) return sound
  const proposals = [...sound.proposals, ...further]
  const loaded = await apply(original, proposals)
  if (loaded) return { loaded, proposals }
  if (further.length === 1) return sound
  const half = Math.ceil(further.length / 2)
  return accept(original, await accept(original, sound, further.slice(0, half)), further.slice(half))
}

async function apply(
  { contract, openapi, diagnostics }: Loaded,
  proposals: readonly Proposal[],
): Promise<Loaded | undefined> {
  try {
    const loaded = await openapi?.withOverlay(overlayOf(contract, proposals))
    // Warnings about proposals are nothing that the contract's author can mend.
    return loaded && !loaded.diagnostics.some(isError) ? { ...loaded, diagnostics } : undefined
  } catch (error) {
    if (error instanceof Failure) return undefined
    throw error
  }
}
