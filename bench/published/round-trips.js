// Plays one planned round trip: create two records, read each (valid against the contract), list them, update the first, delete it.
import { send } from './http.js'
import { valueAt } from './records.js'
import { showReply, showRequest } from './requests.js'

class Wrong extends Error {}

function expect(holds, reply, complaint) {
  if (!holds) throw new Wrong(`${showRequest(reply.request)}: ${complaint}: ${showReply(reply)}`)
}

async function ask(url, request) {
  const reply = await send(url, request.method, request.path, request).catch((error) => {
    throw new Wrong(`${showRequest(request)}: ${error.message}`)
  })
  return { ...reply, request }
}

async function succeed(url, request) {
  const reply = await ask(url, request)
  expect(reply.status < 400, reply, 'refused')
  return reply
}

function idInLocation(location) {
  const segment = location
    ?.split(/[?#]/)[0]
    .replace(/\/$/, '')
    .replace(/\.json$/, '')
    .split('/')
    .at(-1)
  return segment && new URLSearchParams(`id=${segment.replaceAll('+', '%2B')}`).get('id')
}

/** A contract may leave open which field the path names, so each likely id gets its chance. */
function possibleIds({ id }, { body }, reply) {
  const found = [
    ...id.replied.map(({ path }) => valueAt(reply.json, path)),
    id.sent && valueAt(body, id.sent.path),
    idInLocation(reply.headers.location),
  ]
  return [
    ...new Set(
      found.filter((value) => typeof value === 'number' || (typeof value === 'string' && value !== '')).map(String),
    ),
  ]
}

const shows = (trip, reply, marker) =>
  reply.status < 300 && trip.shownAt.some((path) => valueAt(reply.json, path) === marker)

async function readBack(url, trip, create, created) {
  const ids = possibleIds(trip, create, created)
  expect(ids.length > 0, created, 'no id for the new record')
  let firstReply
  for (const id of ids) {
    const reply = await ask(url, trip.read(id))
    firstReply ??= reply
    if (!shows(trip, reply, create.marker)) continue
    expect(
      trip.creates.every((other) => other === create || !reply.text.includes(other.marker)),
      reply,
      'shows the other record',
    )
    const fault = trip.readFault(reply)
    expect(!fault, reply, fault)
    return id
  }
  expect(false, firstReply, `does not show ${create.marker} at ${trip.shownAt[0].join('.')}`)
}

async function play(url, trip) {
  const [first, second] = trip.creates
  const created = [await succeed(url, first.request), await succeed(url, second.request)]
  const id = await readBack(url, trip, first, created[0])
  await readBack(url, trip, second, created[1])
  if (trip.list) {
    const reply = await succeed(url, trip.list)
    for (const { marker } of trip.creates) expect(reply.text.includes(marker), reply, `does not list ${marker}`)
  }
  if (trip.update) {
    await succeed(url, trip.update.request(id))
    const reply = await ask(url, trip.read(id))
    expect(shows(trip, reply, trip.update.marker), reply, `does not show ${trip.update.marker} after the update`)
  }
  if (trip.remove) {
    await succeed(url, trip.remove(id))
    const reply = await ask(url, trip.read(id))
    expect(reply.status >= 400 && reply.status < 500, reply, 'still there after the delete')
  }
}

/** Resolves to `{ wrong }` with the request and the reason, or to `{}`. */
export async function judgeRoundTrip(url, trip) {
  try {
    await play(url, trip)
    return {}
  } catch (error) {
    if (!(error instanceof Wrong)) throw error
    return { wrong: `${trip.name}: ${error.message}` }
  }
}
