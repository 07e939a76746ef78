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
  const book = (number) => {
    const start = Date.UTC(2030, 0) + Math.floor(number / rooms) * HOUR
    const body = { start: new Date(start), end: new Date(start + HOUR) }
    return request('POST', `${pathOf(number)}/bookings`, { headers, body })
  }
  const booked = rooms * BOOKINGS_A_ROOM
  await fill(server, rooms, (number) =>
    request('POST', '/rooms', { headers, body: { id: `room-${number}`, seats: 8 } }),
  )
  await fill(server, booked, book)
  const read = (number) => request('GET', pathOf(number), { headers })
  return { servers: [server], requests: { read, book: (number) => book(booked + number) } }
}
