import { IncomingMessage } from 'node:http'
import { Socket } from 'node:net'
import { Clock } from '../../base/clock.js'
import { type Json, type JsonObject, parseJson } from '../../base/json.js'
import { Random } from '../../base/random.js'
import { importData } from '../../engine/data.js'
import { Refusal } from '../../engine/refusal.js'
import type { Entry } from '../../har/entry.js'
import type { Caller } from '../../model/authentication.js'
import type { Contract } from '../../model/contract.js'
import type { Resource } from '../../model/resources.js'
import { anyCaller } from '../../server/auth/directory.js'
import { CEILINGS } from '../../server/ceilings.js'
import { systemResolver } from '../../server/events/targets.js'
import { Exchange, type Reply } from '../../server/exchange.js'
import { Runtime } from '../../server/runtime.js'
import { openStore } from '../../store/open.js'
import type { Store } from '../../store/store.js'
import { isJsonType } from '../../wire/media-type.js'
import { isRefusal } from '../traffic/observation.js'
import type { Times } from '../traffic/times.js'
import { Comparer, type TwinReply } from './compare.js'

/** How the twin answered one recorded request. */
export interface Outcome {
  readonly status: number
  /** The places in which the reply differs from the real one. */
  readonly misses: readonly string[]
  /** If the twin refused: the condition, or the code of the contract's own error. */
  readonly raised?: string
  readonly reason?: string
}

/** What a replay needs to know that no rule can say. */
export interface Setting {
  readonly times: Times
  /** The records from before the traffic, each with its resource's name, in the order in which they can be stored. */
  oldRecords(contract: Contract): Iterable<readonly [string, JsonObject]>
  /** The caller of a request. It is undefined for a credential that the service did not know. */
  callerOf(entry: Entry): Omit<Caller, 'roles'> | undefined
  /** What the service made up for a field of the record that a request created. */
  madeUp(entry: Entry, resource: Resource, field: string): Json | undefined
}

/** The headers that describe the recorded bytes or the browser's wishes, and not the request. */
const LEFT_OUT = /^(content-length|content-encoding|transfer-encoding|prefer|x-forwarded-.*)$/

/**
 * Sends recorded requests to an engine that runs `contract`, and compares the replies. It opens no socket, and its
 * background work never starts, so nothing leaves the process.
 */
export async function replay(
  contract: Contract,
  entries: readonly Entry[],
  setting: Setting,
): Promise<Map<Entry, Outcome>> {
  const outcomes = new Map<Entry, Outcome>()
  const [first] = entries
  if (!first) return outcomes
  let current = first
  const [store, clock, directory] = [await openStore('memory'), new Clock(), anyCaller(contract)]
  const roles = directory.identify({ scheme: '', secret: '' })?.roles ?? []
  const identify = (): Caller | undefined => {
    const caller = setting.callerOf(current)
    return caller && { ...caller, roles }
  }
  const runtime = await Runtime.open(
    {
      store,
      clock,
      random: Random.seeded('learn'),
      alsoWithoutBase: false,
      readJwt: undefined,
      targets: { allowPrivate: true, resolve: systemResolver },
      ceilings: CEILINGS,
      log: () => {},
    },
    {
      command: 'mock',
      contract,
      fingerprint: '',
      directory: { ...directory, identify },
      handlers: undefined,
      quotesRules: true,
    },
  )
  try {
    const { engine } = runtime.service
    clock.advance(first.began - clock.now())
    for (const [name, record] of setting.oldRecords(contract))
      await store
        .write((transaction) => importData(engine, transaction, { [name]: [record] }, directory.onlyTenant))
        .catch(unlessRefusal)
    engine.hooks = { madeUp: (resource, field) => setting.madeUp(current, resource, field) }
    undoWhen(store, () => isRefusal(current))
    const comparer = new Comparer(setting.times, first)
    for (const entry of entries) {
      current = entry
      clock.advance(entry.began - clock.now())
      const exchange = exchangeFor(entry, comparer)
      const reply = await runtime.respond(exchange)
      const { refusal } = exchange
      const misses = comparer.missesOf(entry, twinReply(reply, exchange))
      outcomes.set(entry, {
        status: reply.status,
        misses,
        raised: refusal && (refusal.details.code ?? refusal.condition),
        reason: refusal && String(refusal.cause ?? refusal.message),
      })
    }
    return outcomes
  } finally {
    await runtime.close()
  }
}

function unlessRefusal(error: unknown): void {
  if (!(error instanceof Refusal)) throw error
}

/** Has the store undo a write that the real service refused, so that one missing rule does not spoil every later reply. */
function undoWhen(store: Store, isRefused: () => boolean): void {
  const write = store.write.bind(store)
  store.write = async (work, deadline) => {
    if (!isRefused()) return write(work, deadline)
    const undone = new Error('undone')
    let result: Awaited<ReturnType<typeof work>> | undefined
    await write(async (transaction) => {
      result = await work(transaction)
      throw undone
    }).catch((error: unknown) => {
      if (error !== undone) throw error
    })
    return result as Awaited<ReturnType<typeof work>>
  }
}

const UNCONNECTED = new Socket()

function exchangeFor(
  { method, origin, path, search, request: { headers, body } }: Entry,
  comparer: Comparer,
): Exchange {
  const request = new IncomingMessage(UNCONNECTED)
  const { host, protocol } = new URL(origin)
  const text = body?.toString('latin1') ?? ''
  const sent = Buffer.from(comparer.translate(text), 'latin1')
  const kept = Object.entries(headers).filter(([name]) => !LEFT_OUT.test(name))
  request.method = method
  request.url =
    comparer.translate(path) + (search && `?${search.replace(/(?<==)[^&]*/g, (value) => comparer.translate(value))}`)
  request.headers = {
    ...Object.fromEntries(
      kept.map(([name, value]) => [name, name.startsWith('if-') ? comparer.translate(value) : value]),
    ),
    host,
    'x-forwarded-proto': protocol.slice(0, -1),
    'content-length': String(sent.length),
  }
  request.push(sent)
  request.push(null)
  request.complete = true
  return new Exchange(request, 1)
}

function twinReply({ status, headers, body }: Reply, { replyHeaders }: Exchange): TwinReply {
  const all = Object.fromEntries(
    Object.entries({ ...replyHeaders, ...headers }).map(([name, value]) => [name.toLowerCase(), value]),
  )
  const form = !body?.length ? 'none' : isJsonType(all['content-type'] ?? '') ? 'JSON' : 'other'
  return { status, headers: all, form, body: form === 'JSON' ? parseJson(String(body)) : undefined }
}
