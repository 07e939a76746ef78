import { messageOf } from '../../base/failure.js'
import type { JsonObject } from '../../base/json.js'
import type { Engine } from '../../engine/context.js'
import { withShownDerived } from '../../engine/evaluate.js'
import { LeftOpen, Refusal } from '../../engine/refusal.js'
import { CONDITIONS } from '../../model/errors.js'
import type { Ceilings } from '../ceilings.js'
import { faultOf, traced } from './faults.js'
import { recordsFor } from './records.js'
import { emitterFor, refusalFor } from './run.js'
import { StepQueue } from './step-queue.js'
import type { HandlerSet, MoveRequest, Untyped } from './types.js'

type Request = MoveRequest<Untyped, JsonObject>

/** Makes the function by which the engine has the handler of a move run. */
export const moveHandlerFor =
  (set: HandlerSet | undefined, ceilings: Ceilings): Engine['handleMove'] =>
  async (context, { change, endpoint }, { handler: name = '', move, at }) => {
    const { contract, inputs } = context
    // A contract names no function both for a move and for an endpoint.
    const handler = set?.handlers.get(name) as ((request: Request) => unknown) | undefined
    if (!handler) throw new LeftOpen('states', 'This move needs a handler, and the service was given none for it.', at)
    const turns = new StepQueue()
    const request: Request = {
      move,
      input: (inputs.input ?? {}) as JsonObject,
      params: inputs.params ?? {},
      caller: inputs.caller,
      now: new Date(context.now),
      records: recordsFor(context, turns, context.tenant),
      old: change.old,
      self: traced(() => turns.read(() => withShownDerived(context, change.shape, change.self))),
      emit: emitterFor(context, turns),
      refuse(error, options) {
        throw refusalFor((endpoint ?? contract).errors, { at, resource: change.shape.name }, error, options)
      },
    }
    // A timer has no request whose deadline could end the handler, so it has one of its own.
    const limit = (endpoint ?? contract).limits.timeOut?.value ?? ceilings.timeOut
    let timer: NodeJS.Timeout | undefined
    const late = new Promise<never>((_, reject) => {
      const cause = new Error(`the handler ${name} did not end in time`)
      timer = setTimeout(() => reject(new Refusal('timed out', CONDITIONS['timed out'].about, { cause })), limit)
    })
    try {
      await Promise.race([handler(request), late])
    } catch (error) {
      throw faultOf(`the handler ${name}`, error)
    } finally {
      clearTimeout(timer)
      await turns.end()
    }
    const { unheard } = turns
    if (unheard)
      throw faultOf(
        `the handler ${name}`,
        new Error(`it did not await a write that failed: ${messageOf(unheard.error)}`),
      )
  }
