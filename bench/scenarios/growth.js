import { edited } from '../contracts/edited.js'
import { PLAIN, plainRequests, STATUSES, scattered } from '../contracts/plain.js'
import { fill, request } from '../load.js'
import { compare } from '../measure.js'
import { serve } from '../server.js'

/** The plain contract with a sort and cursors, as its store grows to `records`. */
export async function run({ records }) {
  const filter = '| list Order | status | status | equals |'
  const contract = edited(
    PLAIN,
    [filter, `${filter}\n| list Order | sort | total | sort by |`],
    ['| Paging | offset |', '| Paging | cursor |\n| Link header | yes |'],
    ['| Position parameter | offset |', '| Position parameter | cursor |'],
  )
  const [few, many] = ['10,000 records', `${Number(records).toLocaleString('en')} records`]
  const contenders = { [few]: await holding(contract, 10_000), [many]: await holding(contract, Number(records)) }
  const ratio = await compare(contenders)
  const memory = async (name) => (await contenders[name].servers[0].usage()).memory
  return [
    ...Object.keys(contenders[few].requests).map((kind) => [
      `CPU to ${kind}, ${many} against 10,000`,
      ratio(kind, many, few),
      2,
    ]),
    // The target is flat memory; the store's cache fills up to a fixed size.
    [`Memory, ${many} against 10,000`, (await memory(many)) / (await memory(few)), 1.25],
  ]
}

async function holding(contract, records) {
  const server = await serve(contract)
  await fill(server, records, plainRequests.create)
  const deep = request('GET', await pageAt(server.url, 0.9 * records))
  const requests = {
    read: (number) => request('GET', `/orders/${scattered(number, records) + 1}`),
    'filter and sort': (number) => request('GET', `/orders?status=${STATUSES[number % STATUSES.length]}&sort=-total`),
    'read a deep page': () => deep,
    create: (number) => plainRequests.create(records + number),
  }
  return { servers: [server], requests }
}

/** The path of the page of 20 that starts at `depth`, found by following the links. */
async function pageAt(origin, depth) {
  let url = new URL('/orders?limit=100', origin)
  for (let passed = 0; passed < depth; passed += 100) {
    const { headers } = await fetch(url, { method: 'HEAD' })
    url = new URL(/<([^>]+)>; rel="next"/.exec(headers.get('link'))[1])
  }
  url.searchParams.set('limit', 20)
  return url.pathname + url.search
}
