import { andThen } from '../../base/awaitable.js'
import { type Context, contextFor, type Writing } from '../../engine/context.js'
import { execute, executeRead, onlyReads } from '../../engine/execute.js'
import { presume, presumedBy } from '../../engine/presume.js'
import { Refusal } from '../../engine/refusal.js'
import type { Reply } from '../exchange.js'
import { runHandler } from '../handlers/run.js'
import type { Service } from '../service.js'
import type { Deadline } from './deadline.js'
import { idempotencyKeyOf, keepReply, replayOf } from './idempotency.js'
import { type Responding, respond } from './respond.js'

/** Runs the call. A write's reply is made inside its transaction, so that the two are kept, or dropped, together. */
export function perform(service: Service, responding: Responding, deadline: Deadline | undefined): Promise<Reply> {
  const { engine } = service
  const { exchange, call } = responding
  const { endpoint } = call
  const handled = endpoint.handler !== undefined
  exchange.source = handled ? 'handler' : 'stated'

  const presumed = handled ? undefined : presumedBy(engine.contract, endpoint)
  // A handler may write unless the method is GET.
  const reads = handled
    ? endpoint.method === 'GET' && (onlyReads(endpoint) || endpoint.does.kind === 'custom')
    : onlyReads(endpoint)
  if (reads && !presumed) {
    const context: Context = contextFor(engine, engine.store.reader, call)
    const reading = handled
      ? runHandler(service, context, responding).then(unlessRefused)
      : executeRead(context, call).then((outcome) => respond(context, responding, outcome))
    return deadline ? deadline.race(reading) : reading
  }

  const key = idempotencyKeyOf(exchange, endpoint)
  const written = engine.store.write(
    async (transaction) => {
      const context: Writing = contextFor(engine, transaction, call)
      const replay = key && (await replayOf(context, key))
      if (replay) return replay
      const origin = presumed && (await presume(context, presumed, call))
      if (origin && onlyReads(endpoint)) exchange.source = origin
      const reply = await (handled
        ? runHandler(service, context, responding)
        : andThen(execute(context, call), (outcome) => respond(context, responding, outcome)))
      if (key && !(reply instanceof Refusal)) await keepReply(context, key, reply, endpoint.limits.keysKept)
      return reply
    },
    handled || endpoint.limits.timeOut ? deadline : undefined,
  )
  return handled ? written.then(unlessRefused) : (written as Promise<Reply>)
}

/** A handler may choose to commit, and then to answer with an error. */
function unlessRefused(result: Reply | Refusal): Reply {
  if (result instanceof Refusal) throw result
  return result
}
