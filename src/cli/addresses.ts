import { networkInterfaces } from 'node:os'

const EVERY_ADDRESS = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['[::]', '[::1]'],
])

/** Where a service that listens at `url` can be opened: from this machine, and from others. */
export function addressesOf(url: string): { local: string; network: string[] } {
  const { hostname, port } = new URL(url)
  const loopback = EVERY_ADDRESS.get(hostname)
  if (loopback === undefined) return { local: url, network: [] }
  const at = (host: string): string => `http://${host}${port && `:${port}`}`
  const outward = Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal, family }) => !internal && family === 'IPv4')
  return { local: at(loopback), network: outward.map(({ address }) => at(address)) }
}
