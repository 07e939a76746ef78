import { memo } from '../base/memo.js'
import type { Context } from '../engine/context.js'
import type { Call, Outcome } from '../engine/execute.js'
import { LONGEST_HELD } from '../engine/list.js'
import { isOverdue } from '../engine/timed-moves.js'
import { placesOf } from '../expr/places.js'
import { templateFor } from '../expr/programs.js'
import { reachOf } from '../expr/reach.js'
import { rulesReading } from '../expr/shared-rules.js'
import { consequencesAt } from '../model/consequences.js'
import type { Contract } from '../model/contract.js'
import { resourceOf } from '../model/endpoint-facts.js'
import { expansionOf, fieldsShownUnder, mayExpand, targetOf } from '../model/expansion.js'
import { ifStated, isOpen } from '../model/open.js'
import type { StatedEndpoint } from '../model/openness.js'
import { allLookups, lookupsOf } from '../model/path-lookups.js'
import type { Row } from '../store/store.js'

/**
 * Tracks the timed moves that are being made. After a pause there may be very many, and no request may see a record as
 * it was before its move. A request that names its records has their moves made first. One that searches such records
 * waits for all the moves.
 */
export class DueMoves {
  #making: Promise<unknown> | undefined

  /** Notes that moves are due until `making` settles. */
  until(making: Promise<unknown>): void {
    const noted = making
      .catch(() => {})
      .then(() => {
        if (this.#making === noted) this.#making = undefined
      })
    this.#making = noted
  }

  /** What the call has to wait for, if anything. */
  before(contract: Contract, { endpoint, listing, path }: Call): Promise<unknown> | undefined {
    if (!this.#making) return undefined
    const isSearch =
      endpoint.selects ||
      endpoint.pathSteps.size > 0 ||
      (listing &&
        (listing.terms.length + listing.order.length + path.size > 0 || (listing.size ?? Infinity) > LONGEST_HELD))
    const waits =
      (isSearch && isTimed(contract, resourceOf(contract, endpoint)?.name)) || readsTimed(contract)(endpoint)
    return waits ? this.#making : undefined
  }

  /** The rows of a read whose moves are still to be made. */
  async overdueIn(context: Context, outcome: Outcome): Promise<Row[]> {
    const rows: (Row | undefined)[] = outcome.kind === 'record' ? [outcome.row] : []
    if (outcome.kind === 'page' && isTimed(context.contract, outcome.resource.name))
      for (const [seq] of outcome.page.entries) rows.push(await context.store.row(seq))
    return rows.filter((row): row is Row => row !== undefined && isOverdue(context, row))
  }

  /** Whether the outcome may hold overdue rows, so that `overdueIn` is worth calling. A page has no due times. */
  mayBeIn(context: Context, outcome: Outcome): boolean {
    return outcome.kind === 'record' ? isOverdue(context, outcome.row) : this.#making !== undefined
  }
}

const isTimed = ({ machines }: Contract, resource = ''): boolean =>
  machines.get(resource)?.transitions.some(({ after }) => ifStated(after) !== undefined) ?? false

/** Whether a timed move can change which records exist for a caller. */
const mayHideByTimer = (contract: Contract): boolean =>
  [...contract.shapes.values()].some((shape) =>
    shape.visibleIf.some(
      (row) =>
        !isOpen(row) &&
        [shape.name, ...reachOf(contract, row, shape).fetched.keys()].some((name) => isTimed(contract, name)),
    ),
  )

/**
 * Whether the endpoint can read records with timed moves besides its own: in a handler, an effect or any rule that it runs.
 */
const readsTimed = memo((contract: Contract) =>
  memo((endpoint: StatedEndpoint): boolean => {
    const { effects, handled } = consequencesAt(contract, endpoint)
    if (endpoint.handler !== undefined || effects.length + handled.length > 0 || mayHideByTimer(contract)) return true
    const resource = resourceOf(contract, endpoint)
    const fetched = [...placesOf(contract)].flatMap(([source, { kind, shape, endpoints }]) => {
      const isRun = endpoints.length > 0 ? endpoints.includes(endpoint) : shape === resource && kind !== 'Fill'
      return isRun && 'text' in source ? [...reachOf(contract, source, shape).fetched.keys()] : []
    })
    const bound = resource ? rulesReading(contract, resource.name).map((rule) => rule.resource.name) : []
    const shown = resource && mayExpand(contract, resource) ? fieldsShownUnder(contract, resource) : []
    const others = [
      ...shown.flatMap((field) => (expansionOf(contract, field) === 'never' ? [] : (targetOf(contract, field) ?? []))),
      ...allLookups(lookupsOf(contract, endpoint)).map(({ target }) => target),
    ]
    const inReply = endpoint.templates.reply ? templateFor(contract, endpoint.templates.reply).fetches : []
    return [...fetched, ...bound, ...others.map(({ name }) => name), ...inReply.map((fetch) => fetch.resource)].some(
      (name) => isTimed(contract, name),
    )
  }),
)
