import { largeContract, resourceName } from '../contracts/large.js'
import { fill, request } from '../load.js'
import { compare } from '../measure.js'
import { NINEFOLD, scratchFile, start } from '../server.js'

/** A read of the last resource of a mock, among few operations and among many. */
export async function run() {
  const ratio = await compare({ '10 operations': await among(10), '1,000 operations': await among(1000) })
  // The target is the same cost; a tenth is for noise.
  return [['CPU to read, 1,000 operations against 10', ratio('read', '1,000 operations', '10 operations'), 1.1]]
}

async function among(operations) {
  const contract = scratchFile('json', JSON.stringify(largeContract(operations)))
  const server = await start([NINEFOLD, 'mock', contract, '--port', '0'])
  const path = `/${resourceName(operations / 5 - 1)}s`
  let read
  await fill(
    server,
    1,
    () => request('POST', path, { body: { field_0: 'Some text' } }),
    ({ id }) => {
      read = request('GET', `${path}/${id}`)
    },
  )
  return { servers: [server], requests: { read: () => read } }
}
