import { validateHeaderName, validateHeaderValue } from 'node:http'
import { messageOf } from '../../base/failure.js'
import type { JsonObject } from '../../base/json.js'
import { suggest } from '../../base/nearest.js'
import { withToken } from '../../engine/accounts/secrets.js'
import { type Context, contextFor } from '../../engine/context.js'
import { withShownDerived } from '../../engine/evaluate.js'
import { raiseEvent } from '../../engine/events.js'
import {
  execute,
  executeRead,
  notFound,
  type Outcome,
  resourceOf,
  select,
  writesNothing,
} from '../../engine/execute.js'
import { Refusal, type RefusalDetails, refusalNamed } from '../../engine/refusal.js'
import { forWholeTenant, recordIn } from '../../engine/selection.js'
import type { Caller } from '../../model/authentication.js'
import { resourceNamed } from '../../model/contract.js'
import { CONDITIONS, type Errors, errorRuleFor, isCondition } from '../../model/errors.js'
import { ifStated } from '../../model/open.js'
import type { Credential } from '../auth/credentials.js'
import type { Exchange, Headers, Reply } from '../exchange.js'
import { decodePathValue } from '../request/path-values.js'
import type { ReplyContext } from '../request/reply-context.js'
import type { Service } from '../service.js'
import { faultOf, traced } from './faults.js'
import { fieldsFor, recordsFor, storedWithId } from './records.js'
import { handlerReply } from './reply.js'
import { StepQueue } from './step-queue.js'
import type { Handler, HandlerRequest, RefuseOptions, Untyped } from './types.js'

/**
 * Runs the endpoint's handler and returns its reply. A refusal is returned, not thrown, if the handler wants its writes
 * kept all the same.
 */
export async function runHandler(
  { handlers }: Service,
  context: Context,
  replyContext: ReplyContext,
): Promise<Reply | Refusal> {
  const name = replyContext.call.endpoint.handler ?? ''
  const handler = handlers?.handlers.get(name) as Handler<Untyped, string>
  const progress: Progress = { turns: new StepQueue(), headers: {} }
  let returned: unknown
  try {
    returned = await handler(requestFor(context, replyContext, progress))
  } catch (error) {
    if (progress.committed && error === progress.committed) return progress.committed
    throw faultOf(`the handler ${name}`, error)
  } finally {
    await progress.turns.end()
  }
  const { unheard } = progress.turns
  if (unheard)
    throw faultOf(`the handler ${name}`, new Error(`it did not await a write that failed: ${messageOf(unheard.error)}`))
  const reply = await handlerReply(context, replyContext, returned, progress.outcome)
  return { ...reply, headers: { ...reply.headers, ...progress.headers } }
}

/** What a handler has done so far. */
interface Progress {
  readonly turns: StepQueue
  readonly headers: Headers
  outcome?: Outcome
  committed?: Refusal
}

function requestFor(
  context: Context,
  { exchange, call }: ReplyContext,
  progress: Progress,
): HandlerRequest<Untyped, string> {
  const { contract } = context
  const { endpoint } = call
  const { turns } = progress
  const whole = (json: string): Promise<JsonObject> =>
    withShownDerived(context, resourceOf(context, call), withToken(context, resourceOf(context, call), recordIn(json)))
  const act = async (changes: unknown): Promise<Outcome> => {
    const given = fieldsFor(resourceOf(context, call), changes)
    const changed =
      Object.keys(given).length === 0 ? call : { ...call, sent: { ...call.sent, ...given }, trusted: true }
    progress.outcome = await (writesNothing(contract, endpoint)
      ? turns.read(() => executeRead(context, call))
      : turns.write(context, async (writing) => execute(writing, changed)))
    return progress.outcome
  }
  return {
    input: (call.input ?? {}) as JsonObject,
    params: call.params ?? {},
    caller: call.caller,
    version: call.version,
    now: new Date(context.now),
    records: recordsFor(context, turns),
    header: (name) => exchange.header(name.toLowerCase()),
    setHeader(name, value) {
      // Now, since a header that fails when it is sent would lose the reply to a write that was kept.
      validateHeaderName(name)
      validateHeaderValue(name, value)
      if (/^(content-(length|type)|transfer-encoding)$/i.test(name)) throw new Error(`${name} is the service's to set`)
      progress.headers[name] = value
    },
    self: traced(() =>
      turns.read(async () => whole(((await select(context, call)) ?? (await notFound(context, call))).json)),
    ),
    run: traced(async (changes) => {
      const outcome = await act(changes)
      if (outcome.kind === 'page') throw new Error('this endpoint lists: call page(), not run()')
      return outcome.kind === 'deleted' ? outcome.record : turns.read(() => whole(outcome.row.json))
    }),
    page: traced(async () => {
      const outcome = await act(undefined)
      if (outcome.kind !== 'page') throw new Error('this endpoint does not list: call run(), not page()')
      return Promise.all(outcome.page.entries.map(([, json]) => turns.read(() => whole(json))))
    }),
    emit: emitterFor(context, turns),
    refuse(name, options) {
      const { errors, does, at } = endpoint
      const refusal = refusalFor(
        errors,
        { at, resource: 'resource' in does ? does.resource : undefined },
        name,
        options,
      )
      if (options?.commit) progress.committed = refusal
      throw refusal
    },
  }
}

/** The `emit` that a handler is given. */
export const emitterFor = (context: Context, turns: StepQueue): HandlerRequest<Untyped, string>['emit'] =>
  traced((event, name, id) =>
    turns.write(context, async (writing) => {
      const { contract } = context
      const types = contract.events.rules.map(({ type }) => type)
      if (!types.includes(event)) throw new Error(`the contract has no event "${event}". ${suggest(event, types)}`)
      const shape = resourceNamed(contract, name)
      const { row, record } = await storedWithId(forWholeTenant(writing), shape, id)
      await raiseEvent(writing, event, row, { shape, self: record })
    }),
  )

/** The refusal that a handler asks for by a condition or a code. */
export function refusalFor(
  errors: Errors,
  place: Pick<RefusalDetails, 'at' | 'resource'>,
  name: string,
  { message, fields }: RefuseOptions = {},
): Refusal {
  if (!isCondition(name) && !errorRuleFor(errors, name)) {
    throw new Error(
      `the contract has no error "${name}". ${suggest(name, [...errors.rules.flatMap(({ code }) => ifStated(code) ?? []), ...Object.keys(CONDITIONS)])}`,
    )
  }
  const about = isCondition(name) ? CONDITIONS[name].about : 'The request is refused.'
  return refusalNamed(name, 'forbidden', message ?? about, { fields, worded: message !== undefined, ...place })
}

/** Asks the handlers' `caller` hook, if there is one, about a credential that no listed caller has. */
export async function callerFromHook(
  { handlers, engine, ceilings }: Service,
  { pathParams = new Map(), headers }: Exchange,
  credential: Credential,
): Promise<Caller | undefined> {
  const hooks = handlers?.hooks
  if (!hooks?.caller) return undefined
  const context = contextFor(engine, engine.store.reader, {})
  const params = Object.fromEntries([...pathParams].map(([name, text]) => [name, decodePathValue(text)]))
  const ask = async () =>
    hooks.caller?.({
      ...credential,
      params,
      headers: { ...headers },
      now: new Date(context.now),
      records: recordsFor(context, new StepQueue()),
    })
  const inputs = ask().catch((error: unknown) => Promise.reject(faultOf('the caller hook', error)))
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    const refusal = (): Refusal =>
      new Refusal('timed out', CONDITIONS['timed out'].about, {
        cause: new Error('the caller hook did not end in time'),
      })
    timer = setTimeout(() => reject(refusal()), engine.contract.limits.timeOut?.value ?? ceilings.timeOut)
  })
  const caller = await Promise.race([inputs, late]).finally(() => clearTimeout(timer))
  if (!caller) return undefined
  if (!caller.id) throw new Error('the caller hook gave a caller with no id')
  return {
    id: String(caller.id),
    roles: caller.roles ?? [],
    tenant: caller.tenant === undefined ? undefined : String(caller.tenant),
  }
}
