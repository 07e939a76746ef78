import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { Failure } from '../base/failure.js'
import { lazy } from '../base/memo.js'
import type { Loaded } from '../load/loaded.js'
import type { Contract } from '../model/contract.js'
import { bind, GRACE, KEEP_ALIVE, urlOf } from '../server/listen.js'
import type { Origins } from '../server/operations/cors.js'
import { oneAtATime } from '../server/pipelining.js'
import type { Report } from './proxied-exchange.js'
import { Recorder, type Recording, type RecordOptions } from './record/recorder.js'
import { Relay, type Setting } from './relay.js'
import { type Summary, Tally } from './summary.js'
import { declineUpgrade, isWebSocket, tunnel } from './tunnel.js'
import { LARGEST_HEAD, Upstream } from './upstream.js'

export interface ProxyOptions {
  readonly host: string
  readonly port: number
  /** Answer a breaking request with its error, and a breaking reply with a 500. */
  readonly errors?: boolean
  /** Whether a request's parameters and body are checked. They are by default. */
  readonly validateRequest?: boolean
  /** The origins for which the proxy answers CORS in the service's place. See `Cors` for the default. */
  readonly cors?: Origins
  /** An HTTP proxy through which the upstream is reached. */
  readonly upstreamProxy?: URL
  readonly sampleFor?: Setting['sampleFor']
  /** How long the upstream may be silent before its reply begins. */
  readonly timeout: number
  /** The largest body that is checked, compressed or not. */
  readonly maxBody: number
  readonly report: Report
  /** The HAR file to which the traffic is written. */
  readonly record?: RecordOptions
  /** Called on an error in the proxy itself. Only the exchange in which it happened is dropped. */
  readonly onFault: (error: unknown) => void
}

export interface RunningProxy {
  readonly url: string
  /** The recording as it was at the start, if there is one. */
  readonly recording: Recording | undefined
  /** Takes no more requests, ends the streams, and waits a while for the rest. */
  close(): Promise<Summary>
}

export async function proxy(loaded: Loaded, address: URL, options: ProxyOptions): Promise<RunningProxy> {
  const { contract } = loaded
  const tally = new Tally(contract)
  const wording = lazy(() => withErrors(loaded))
  const setting: Setting = {
    contract,
    upstream: await Upstream.at(address, options.timeout, options.upstreamProxy),
    maxBody: options.maxBody,
    refusing: options.errors ? await wording() : undefined,
    wording,
    validatesRequests: options.validateRequest ?? true,
    cors: options.cors,
    sampleFor: options.sampleFor,
    report: (entry) => {
      tally.count(entry)
      options.report(entry)
    },
  }
  const relays = new Map<Relay, Promise<unknown>>()
  const tunnels = new Set<Duplex>()
  const pass = oneAtATime((request, response) => {
    const relay = new Relay(setting, request, response)
    const gone = new Promise((resolve) => response.on('close', resolve))
    const checked = relay.run().catch((error: unknown) => {
      response.destroy()
      options.onFault(error)
    })
    relays.set(relay, checked)
    void Promise.all([checked, gone]).then(() => relays.delete(relay))
  })
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE, requestTimeout: 0, maxHeaderSize: LARGEST_HEAD }, pass)
  server.on('checkContinue', pass).on('upgrade', (request, client, rest) => {
    if (isWebSocket(request)) {
      tunnels.add(client.on('close', () => tunnels.delete(client)))
      tunnel(setting, request, client, rest)
    } else {
      declineUpgrade(request, client, rest)
      server.emit('connection', client)
    }
  })
  await bind(server, options.host, options.port)
  const url = urlOf(server.address() as AddressInfo)
  if (isItself(new URL(url), address)) {
    server.close()
    throw new Failure(
      `${address.origin} is the proxy’s own address.`,
      'Start the service there, and give the proxy another --port.',
    )
  }
  try {
    // The file is opened last, so that a proxy that cannot start leaves an earlier recording where it is.
    if (options.record) setting.recorder = new Recorder(options.record, contract, options.maxBody, options.onFault)
  } catch (error) {
    server.close()
    throw error
  }

  async function close(): Promise<Summary> {
    const closed = new Promise((resolve) => server.close(resolve))
    // Poll, since a reply in progress may yet turn out to be a stream, and leaves an idle connection when it ends.
    const sweeping = setInterval(() => {
      for (const { isOpenEnded, response } of relays.keys()) if (isOpenEnded) response.destroy()
      for (const client of tunnels) client.destroy()
      server.closeIdleConnections()
    }, 50)
    const timer = setTimeout(() => server.closeAllConnections(), GRACE)
    await closed
    clearInterval(sweeping)
    clearTimeout(timer)
    setting.upstream.close()
    await Promise.all(relays.values())
    await setting.recorder?.close()
    return { ...tally.summary(), ...(setting.recorder && { recording: setting.recorder.recording }) }
  }
  return { url, recording: setting.recorder?.recording, close }
}

/**
 * The contract that words the proxy's refusals. Where OpenAPI only declares its errors, the proposals are applied, so
 * that a refusal has the status and the body that `mock` would give it.
 */
async function withErrors(loaded: Loaded): Promise<Contract> {
  if (!loaded.openapi || loaded.contract.errors.rules.length > 0) return loaded.contract
  const { withProposals } = await import('../infer/with-proposals.js')
  return (await withProposals(loaded)).loaded.contract
}

/** Whether the upstream is the proxy's own address, in which case it would forward each request to itself for ever. */
function isItself(own: URL, upstream: URL): boolean {
  const plain = ({ hostname }: URL): string =>
    ['localhost', '0.0.0.0', '[::]'].includes(hostname) ? '127.0.0.1' : hostname
  return own.protocol === upstream.protocol && own.port === upstream.port && plain(own) === plain(upstream)
}
