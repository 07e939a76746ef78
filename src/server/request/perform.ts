import { type Context, contextFor, type WriteContext } from '../../engine/context.js'
import { execute, executeRead, onlyReads, writesNothing } from '../../engine/execute.js'
import { requireParents } from '../../engine/parents.js'
import { lookUp } from '../../engine/path-lookups.js'
import { presume, presumedBy } from '../../engine/presume.js'
import { Refusal } from '../../engine/refusal.js'
import { makeMovesOf } from '../../engine/timed-moves.js'
import { parentsOf } from '../../model/parents.js'
import { confirmSignIn } from '../auth/sign-in.js'
import type { Reply } from '../exchange.js'
import { runHandler } from '../handlers/run.js'
import type { Service } from '../service.js'
import { inTenantOfRecord } from './accounts.js'
import { isBatch, performBatch } from './batch.js'
import type { Deadline } from './deadline.js'
import { fileReply } from './file-reply.js'
import { idempotencyKeyOf, onlyOnce } from './idempotency.js'
import { goesInPieces, withRest } from './long-list.js'
import type { ReplyContext } from './reply-context.js'
import { respond } from './respond.js'
import { templateReply } from './template-reply.js'

/** Runs the call. A write's reply is made inside its transaction, so that the two are kept, or dropped, together. */
export function perform(service: Service, replyContext: ReplyContext, deadline: Deadline | undefined): Promise<Reply> {
  const moves = service.dueMoves.before(service.engine.contract, replyContext.call)
  if (!moves) return performNow(service, replyContext, deadline)
  return (deadline ? deadline.race(moves) : moves).then(() => performNow(service, replyContext, deadline))
}

function performNow(service: Service, replyContext: ReplyContext, deadline: Deadline | undefined): Promise<Reply> {
  const { engine } = service
  const { exchange, call } = replyContext
  const { endpoint } = call
  const handled = endpoint.handler !== undefined
  exchange.source = handled ? 'handler' : 'stated'

  const presumed = handled ? undefined : presumedBy(engine.contract, endpoint)
  // A handler may write unless the method is GET.
  const reads = handled
    ? endpoint.method === 'GET' && (onlyReads(endpoint) || endpoint.does.kind === 'custom')
    : writesNothing(engine.contract, endpoint)
  const hasParents = parentsOf(engine.contract, endpoint).length > 0
  const looksUp = endpoint.pathSteps.size > 0
  const key = idempotencyKeyOf(exchange, endpoint)
  if (reads && !presumed && !key) {
    const context: Context = contextFor(engine, engine.store.reader, call)
    const answerTo = (asked: ReplyContext): Promise<Reply> =>
      handled ? runHandler(service, context, asked).then(unlessRefused) : read(service, context, asked)
    const answer = (): Promise<Reply> =>
      looksUp ? lookedUp(context, replyContext).then(answerTo) : answerTo(replyContext)
    const reading = hasParents
      ? requireParents(context, endpoint, call.params ?? {}, service.strictParents).then(answer)
      : answer()
    return deadline ? deadline.race(reading) : reading
  }

  const work = async (opened: WriteContext): Promise<Reply | Refusal> => {
    if (replyContext.signingIn) await confirmSignIn(opened, replyContext.signingIn)
    if (hasParents) await requireParents(opened, endpoint, call.params ?? {}, service.strictParents)
    const asked = looksUp ? await lookedUp(opened, replyContext) : replyContext
    const context = call.acrossTenants ? await inTenantOfRecord(opened, asked.call) : opened
    if (presumed) {
      const origin = await presume(context, presumed, asked.call)
      if (origin && onlyReads(endpoint)) exchange.source = origin
    }
    if (handled) return runHandler(service, context, asked)
    if (endpoint.does.kind === 'reply') return templateReply(context, asked)
    if (isBatch(call)) return performBatch(context, asked)
    const outcome = await execute(context, asked.call)
    return endpoint.response.kind === 'file'
      ? fileReply(service, context, asked, outcome, endpoint.response.field)
      : respond(context, asked, outcome)
  }
  const written = engine.store.write(
    (transaction) => {
      if (handled) transaction.mayBeSlow()
      const context: WriteContext = contextFor(engine, transaction, call)
      return key ? onlyOnce(context, key, endpoint.limits.keysKept, work) : work(context)
    },
    handled || endpoint.limits.timeOut ? deadline : undefined,
  )
  return handled ? written.then(unlessRefused) : (written as Promise<Reply>)
}

/** The call with the records that its path names through references. */
async function lookedUp(context: Context, replyContext: ReplyContext): Promise<ReplyContext> {
  const { call, pathValues } = replyContext
  return { ...replyContext, call: { ...call, ...(await lookUp(context, call.endpoint, call.path, pathValues)) } }
}

async function read(service: Service, context: Context, replyContext: ReplyContext): Promise<Reply> {
  if (replyContext.call.endpoint.does.kind === 'reply') return templateReply(context, replyContext)
  const outcome = await executeRead(context, replyContext.call, goesInPieces(replyContext))
  const overdue = service.dueMoves.mayBeIn(context, outcome)
    ? await service.dueMoves.overdueIn(context, outcome)
    : undefined
  if (overdue?.length) {
    await makeMovesOf(service.engine, overdue)
    return read(service, context, replyContext)
  }
  const { response } = replyContext.call.endpoint
  if (response.kind === 'file') return fileReply(service, context, replyContext, outcome, response.field)
  const reply = await respond(context, replyContext, outcome)
  return outcome.kind === 'page' && outcome.page.rest ? withRest(service, context, replyContext, outcome, reply) : reply
}

/** Throws a refusal that a handler returned. A handler may choose to commit, and then to answer with an error. */
function unlessRefused(result: Reply | Refusal): Reply {
  if (result instanceof Refusal) throw result
  return result
}
