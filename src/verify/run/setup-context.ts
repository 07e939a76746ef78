import { preciseNow } from '../../base/clock.js'
import { remember } from '../../base/memo.js'
import type { Random } from '../../base/random.js'
import type { Contract } from '../../model/contract.js'
import { nameOf } from '../../model/endpoints.js'
import { type Reading, readRequest } from '../exchange/read-request.js'
import type { Forecast, Situation } from '../oracle/forecast.js'
import { predictWith, settle } from '../oracle/judge.js'
import type { Entry, Ledger, Span } from '../oracle/ledger.js'
import { Skip } from '../skip.js'
import { type Call, requestFor } from './call.js'
import type { Run } from './run.js'

/** How far the service's clock may be from ours, or from its own `Date` header. */
const SKEW = 2000

/** Where records are set up: on the service, or only in a copy of the ledger, to see whether a plan would work. */
export interface SetupContext {
  readonly run: Run
  readonly contract: Contract
  readonly ledger: Ledger
  /** The source of every choice, so that a plan that worked in rehearsal is repeated exactly on the service. */
  readonly random: Random
  readonly now: number
  /** How many plans have failed before this one. The first uses plain values and the shortest way; later ones vary more. */
  readonly attemptNumber: number
  /** The records that this check has made, as they were then. */
  readonly made: Entry[]
  /** Makes a call that must be accepted, and gives the record that it wrote. */
  perform(call: Call): Promise<Entry>
  /** Reads a list that is to give the id of a record that an effect made. */
  lookFor(entry: Entry, call: Call): Promise<unknown>
}

type OracleContext = Pick<SetupContext, 'run' | 'contract' | 'ledger'>

const readings = new WeakMap<Call, Promise<Reading>>()

export const read = (context: OracleContext, call: Call): Promise<Reading> =>
  remember(readings, call, () => readAnew(context, call))

function readAnew({ run, contract }: OracleContext, call: Call): Promise<Reading> {
  const { caller, requirement = [], forged } = call
  const credentials = forged ?? requirement.map(({ scheme }) => ({ scheme, user: 'user', secret: 'secret' }))
  return readRequest(contract, run.transport.dress({ request: requestFor(contract, call), credentials, caller }))
}

export function situationOf(
  { contract, ledger }: OracleContext,
  { caller }: Pick<Call, 'caller'>,
  span: Span,
  date?: string,
): Situation {
  const told = Date.parse(date ?? '') || span.sent
  const window = {
    earliest: Math.min(span.sent, told - (span.received - span.sent)) - SKEW,
    latest: Math.max(span.received, told + 1000) + SKEW,
  }
  return {
    contract,
    ledger,
    caller,
    span,
    window: { earliest: Math.floor(window.earliest), latest: Math.ceil(window.latest) },
  }
}

/** What the oracle says that a call would do, were it made now. */
export async function foresee(context: OracleContext, call: Call): Promise<Forecast> {
  const now = preciseNow()
  return predictWith(situationOf(context, call, { sent: now, received: now }), await read(context, call), call)
}

export const whyNot = (forecast: Forecast): string =>
  forecast.unpredictableBecause ??
  (forecast.requiredRefusals[0] ?? forecast.refusals.at(-1))?.why ??
  'it would be accepted'

/** A record that an effect wrote, with the values that it took from a reply. No reply shows its id. */
const asSeen = (entry: Entry): Entry => ({
  ...entry,
  unseen: new Set([...entry.unseen].filter((name) => entry.resource.fields.get(name)?.serverSets !== undefined)),
})

export function rehearsal(setup: Omit<SetupContext, 'perform' | 'lookFor'>): SetupContext {
  const copy: SetupContext = {
    ...setup,
    ledger: setup.ledger.fork(),
    made: [...setup.made],
    lookFor: async (entry) => copy.ledger.put({ ...entry, unseen: new Set() }),
    async perform(call) {
      const forecast = await foresee(copy, call)
      const { result, others, target } = forecast
      if (!forecast.isAccepted || !result)
        throw new Skip(`${nameOf(call.endpoint)} would be refused: ${whyNot(forecast)}`)
      // Treat every field as seen, since a real reply would have shown the values that only the service knows.
      const entry = { ...result, unseen: new Set<string>() }
      settle(copy.ledger, { forecast, entries: [entry, ...others.map(asSeen)] })
      if (!target) copy.made.push(entry)
      return entry
    },
  }
  return copy
}
