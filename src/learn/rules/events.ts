import { groupBy } from '../../base/group-by.js'
import { isObject, type Json, own, parseJson, sameJson } from '../../base/json.js'
import { type Path, valueAt } from '../../base/pointer.js'
import type { Entry } from '../../har/entry.js'
import { EventStreamParser, type StreamEvent } from '../../wire/event-stream.js'
import { type Draft, entriesIn, type Rule } from '../draft.js'
import type { Evidence } from '../evidence.js'
import type { Sample } from '../formulas/formula.js'
import type { Write } from '../history/model.js'
import { keyOf } from '../traffic/observation.js'
import { distinct, isWord } from '../traffic/values.js'
import { around, templateFor } from './views.js'

/** An event of a recorded stream, with the write whose record it shows. */
interface Heard {
  readonly event: StreamEvent
  readonly type: string
  readonly body: Json
  readonly at: Path
  readonly write: Write
  readonly stream: Entry
}

function dataOf({ data }: StreamEvent): Json | undefined {
  try {
    return parseJson(data)
  } catch {
    return undefined
  }
}

function heardIn({ history }: Evidence, stream: Entry): Heard[] {
  const claimed = new Set<Write>()
  return new EventStreamParser().push(stream.reply.body ?? '').flatMap((event): Heard[] => {
    const body = dataOf(event)
    const type = event.event ?? (isObject(body) ? String(own(body, 'type') ?? '') : '')
    const places: Path[] = isObject(body)
      ? Object.keys(body).flatMap((name) => [
          [name],
          ...Object.keys(own(body, name) ?? {})
            .slice(0, 5)
            .map((inner) => [name, inner]),
        ])
      : []
    for (const at of body !== undefined && isWord(type) ? [[], ...places] : []) {
      const value = valueAt(body, at)
      const records = isObject(value)
        ? history.resources.flatMap(
            (resource) => history.withId(resource, own(value, resource.id ?? ''), Infinity) ?? [],
          )
        : []
      const write = records
        .flatMap(({ writes }) => writes)
        .find(
          (one) =>
            !claimed.has(one) &&
            one.record.sightings.some(({ seen, value: shown }) => seen === one.seen && sameJson(shown, value)),
        )
      if (write) claimed.add(write)
      if (write) return [{ event, type, body: body ?? null, at, write, stream }]
    }
    return []
  })
}

/** The events of recorded streams, each with the actions that it followed. `draft` says what each route does. */
export function eventRules(evidence: Evidence, draft: Draft): Rule[] {
  const { study, times, questions } = evidence
  const heard = study.streams.flatMap((stream) => heardIn(evidence, stream))
  const [first] = heard
  const subscribing = study.routes.find(({ method, pattern }) => method === 'POST' && /hooks?\/?$/.test(pattern))
  if (subscribing)
    questions.push({
      about: 'The webhooks',
      request: 'A recording of a client does not have them. State them in part 6.',
    })
  if (!first) return []
  const samples = heard.map(({ body, write }): Sample => ({ value: body, seen: write.seen, made: write.seen }))
  const beside = (own: readonly Sample[], path: readonly string[]): Json => {
    const isAlways = (test: (value: Json | undefined, one: Heard) => boolean): boolean =>
      own.every(({ value }, index) => test(value, heard[index] as Heard))
    if (isAlways((value, { event }) => String(value) === event.id)) return '${event.id}'
    if (isAlways((value, { type }) => value === type)) return '${event.type}'
    if (isAlways((value) => typeof value === 'string' && times.in(value) !== undefined)) return '${event.time}'
    return templateFor(own, { evidence, path, atoms: [], holders: [], isField: false })
  }
  const types = [...groupBy(heard, ({ type }) => type)].map(([type, group]) => {
    const when = distinct(group.flatMap(({ write }) => draft.operations?.[keyOf(write.use.route)]?.does ?? []))
    return { type, when, entries: entriesIn([...group.map(({ write }) => write), { entry: group[0].stream }]) }
  })
  const settings = {
    events: {
      stream: first.stream.path.slice(study.basePath.length),
      eventBody: around(first.at, '${self}', samples, beside),
    },
  }
  const eventTypes = Object.fromEntries(types.map(({ type, when }) => [type, { when }]))
  return [
    {
      adds: { eventTypes, settings },
      at: ['settings', 'events', 'stream'],
      says: 'It sent events as server-sent events.',
      entries: distinct(heard.map(({ stream }) => stream)),
      onlyDescribes: true,
    },
    ...types.map(({ type, entries }) => ({
      adds: {},
      at: ['eventTypes', type],
      says: 'It showed the record as this action left it.',
      entries,
      onlyDescribes: true,
    })),
  ]
}
