import type { JsonObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { contextFor } from '../../engine/context.js'
import { requireParents } from '../../engine/parents.js'
import { LeftOpen } from '../../engine/refusal.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { openPartFor, type StatedEndpoint } from '../../model/openness.js'
import { encodeLiteral } from '../../wire/path-template.js'
import { issueToken } from '../auth/token-endpoint.js'
import { openStream } from '../events/stream.js'
import type { Exchange, Reply } from '../exchange.js'
import type { Service } from '../service.js'
import { withAccounts } from './accounts.js'
import { admit } from './admit.js'
import { Deadline } from './deadline.js'
import { decodeCall, decodeOpen } from './decode.js'
import { decompressBody, isCompressed } from './decompress.js'
import { perform } from './perform.js'
import { receive, takeArrived } from './receive.js'
import { refuse } from './refuse.js'
import { mediaTypeFor } from './reply-context.js'
import { findRoute } from './route.js'
import { sendsFiles, Uploads } from './uploads.js'

/** Answers a request by taking it through its stages, in the order in which they can refuse it. */
export async function answer(service: Service, exchange: Exchange): Promise<Reply> {
  let deadline: Deadline | undefined
  let uploads: Uploads | undefined
  try {
    const { route, params, otherBase } = findRoute(service, exchange)
    if (route.kind === 'token') return await issueToken(service, exchange, route.scheme)
    if (route.kind === 'stream') return await openStream(service, exchange, route.access)

    const { endpoint } = route
    const open = whatIsOpen(service, endpoint)
    const sampleResponder = service.sampleResponderFor?.(service.engine, exchange, endpoint, open === undefined)
    if (isOpen(endpoint.access) || (open && !sampleResponder)) throw open
    await admit(service, exchange, endpoint.access, endpoint.limits.rates)

    const stated = endpoint as StatedEndpoint
    const mediaType = sampleResponder ? undefined : mediaTypeFor(service, exchange, stated)
    if (!open && sendsFiles(exchange, endpoint)) {
      uploads = new Uploads(service, exchange, stated)
      // Only a stated time-out counts the time that files take to arrive.
      deadline = endpoint.limits.timeOut && Deadline.for(true, endpoint, service.ceilings)
      await uploads.receive(deadline)
    }
    const awaitsBody =
      exchange.hasBody && !uploads && !takeArrived(exchange, endpoint.limits.bodySize, service.ceilings)
    deadline ??= Deadline.for(awaitsBody, endpoint, service.ceilings)
    if (awaitsBody) await receive(exchange, endpoint.limits.bodySize, service.ceilings, deadline)
    if (isCompressed(exchange)) await decompressBody(exchange, endpoint.limits.bodySize, service.ceilings)
    const prefix = otherBase === undefined ? route.prefix : encodeLiteral(otherBase)
    const run = async (extra?: JsonObject): Promise<Reply> => {
      if (sampleResponder && open) {
        const values = await decodeOpen(service, exchange, endpoint, params)
        const context = contextFor(service.engine, service.engine.store.reader, { caller: exchange.caller })
        await requireParents(context, endpoint, Object.fromEntries(values), service.strictParents)
        return sampleResponder(values)
      }
      const { call: asked, pathValues } = await decodeCall(service, exchange, stated, params)
      if (sampleResponder) return sampleResponder(pathValues)
      const call = extra ? { ...asked, sent: { ...extra, ...asked.sent } } : asked
      const replyContext = { exchange, call, pathValues, mediaType, prefix }
      const { accounts } = service.engine.contract.authentication
      return await perform(service, accounts ? await withAccounts(service, replyContext) : replyContext, deadline)
    }
    return await (service.pairExamples?.(service, { exchange, endpoint, params, isOpen: open !== undefined }, run) ??
      run())
  } catch (error) {
    return refuse(service, exchange, error)
  } finally {
    deadline?.end()
    if (uploads) await uploads.end()
  }
}

const openParts = memo((contract: Contract) => memo((endpoint: Endpoint) => openPartFor(contract, endpoint)))

function whatIsOpen({ engine: { contract }, handlers }: Service, endpoint: Endpoint): LeftOpen | undefined {
  const { does, handler, at } = endpoint
  const part = openParts(contract)(endpoint)
  if (part)
    return new LeftOpen(
      part,
      `The contract says too little under ${part} to run this endpoint. "ninefold check" lists what to write.`,
      at,
    )
  if (handler === undefined ? does.kind !== 'custom' : handlers?.handlers.has(handler)) return undefined
  return new LeftOpen('endpoints', 'This endpoint needs a handler, and the service was given none for it.', at)
}
