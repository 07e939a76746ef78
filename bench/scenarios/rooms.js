import { scattered } from '../contracts/plain.js'
import { fill, request } from '../load.js'
import { compare } from '../measure.js'
import { inProject, serve } from '../server.js'

const BOOKINGS_A_ROOM = 100
const HOUR = 3_600_000
const headers = { Authorization: 'Bearer example-desk' }

/** Rules across records: a room counts its bookings, and a booking must overlap no other. */
export async function run() {
  const [few, many] = ['1,000 bookings', '100,000 bookings']
  const ratio = await compare({ [few]: await office(10), [many]: await office(1000) })
  return [
    ['CPU to read a room, 100,000 bookings against 1,000', ratio('read', many, few), 3],
    ['CPU to book, 100,000 bookings against 1,000', ratio('book', many, few), 3],
  ]
}

async function office(rooms) {
  const server = await serve(inProject('examples/rooms/contract.md'), {
    callers: inProject('examples/rooms/callers.yaml'),
  })
  const pathOf = (number) => `/rooms/room-${scattered(number, rooms)}`
  const booker = (year, step) => (number) => {
    const start = Date.UTC(year, 0) + Math.floor(number / rooms) * step
    const body = { start: new Date(start), end: new Date(start + HOUR) }
    return request('POST', `${pathOf(number)}/bookings`, { headers, body })
  }
  await fill(server, rooms, (number) =>
    request('POST', '/rooms', { headers, body: { id: `room-${number}`, seats: 8 } }),
  )
  await fill(server, rooms * BOOKINGS_A_ROOM, booker(2030, HOUR))
  const read = (number) => request('GET', pathOf(number), { headers })
  // Backwards in time, so that each has just as many before it in its room, however long the run goes on.
  return { servers: [server], requests: { read, book: booker(2100, -HOUR) } }
}
