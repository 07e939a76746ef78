import { send } from './load.js'
import { table } from './report.js'

const ROUNDS = 5
// Each ends at whichever comes first. Node takes thousands of requests to compile a server's code.
const WARM_UP = { milliseconds: 3000, requests: 15_000 }
const ROUND = { milliseconds: 400, requests: 20_000 }

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** The median of the rounds' own ratios, since a machine's speed drifts between rounds. */
export const ratioOf = (ours, theirs) => median(ours.map((value, round) => value / theirs[round]))

/**
 * Takes each kind of request to all the contenders in turn, several times over, and prints what it cost them.
 * A contender is `{ servers, requests: { kind: (number) => text } }`. Gives `ratio(kind, name, other)`, of CPU time.
 */
export async function compare(contenders) {
  const names = Object.keys(contenders)
  const kinds = Object.keys(contenders[names[0]].requests)
  const costs = new Map()
  const rows = []
  for (const kind of kinds) {
    const loads = names.map((name) => loadOn(contenders[name], kind))
    const rounds = names.map(() => [])
    for (const load of loads) await load(WARM_UP)
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, load] of loads.entries()) rounds[index].push(await load(ROUND))
    for (const [index, name] of names.entries()) {
      const all = (figure) => rounds[index].map((round) => round[figure])
      costs.set(`${kind} ${name}`, all('cpu'))
      rows.push([kind, name, ...['cpu', 'rate', 'p99', 'memory'].map((figure) => median(all(figure)))])
    }
  }
  table(['Request', 'Service', 'CPU, µs', 'Each second', 'p99, ms', 'Memory, MB'], rows)
  return (kind, name, other) => ratioOf(costs.get(`${kind} ${name}`), costs.get(`${kind} ${other}`))
}

function loadOn({ servers, requests }, kind) {
  let sent = 0
  const used = async () => {
    const usages = await Promise.all(servers.map((server) => server.usage()))
    return usages.reduce((sum, { cpu, memory }) => ({ cpu: sum.cpu + cpu, memory: sum.memory + memory }))
  }
  return async (bounds) => {
    const before = await used()
    const began = performance.now()
    const last = sent + bounds.requests
    const goesOn = () => sent < last && performance.now() - began < bounds.milliseconds
    const times = await send(servers, () => goesOn() && requests[kind](sent++))
    const seconds = (performance.now() - began) / 1000
    const { cpu, memory } = await used()
    return {
      cpu: (cpu - before.cpu) / times.length,
      rate: times.length / seconds,
      p99: Float64Array.from(times).sort()[Math.floor(times.length * 0.99)],
      memory,
    }
  }
}
