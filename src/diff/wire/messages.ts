import {
  type Described,
  isErrorStatus,
  keyOf,
  type WireParameter,
  type WireResponse,
} from '../../emit/describe/described.js'
import { constraintsIn } from '../../emit/plain-schema.js'
import type { Body, Content } from '../../model/declared.js'
import { flatten } from '../../schema/flatten.js'
import { isJsonType, isXmlType } from '../../wire/media-type.js'
import { pairUp } from '../pairing.js'
import { listed, quoted } from '../wording.js'
import { compareSchemas, showParameter, siteOf, type Wire } from './site.js'
import { encodingChanges, isFormOfTexts, showStyle } from './styles.js'

export function compareBodies(wire: Wire, before: Body | undefined, after: Body | undefined): void {
  const site = siteOf(wire, before, after)
  if (after?.required && !before?.required)
    wire.changes.add('request-body-became-required', site, 'a request must now have a body')
  else if (after && !before) wire.changes.add('request-body-added', site, 'a request may now have a body')
  else if (before && !after) wire.changes.add('request-body-removed', site, 'a request no longer takes a body')
  else if (before?.required && !after?.required)
    wire.changes.add('request-body-became-optional', site, 'a request no longer needs a body')
  if (before && after) compareContent({ ...wire, ...site }, before.content, after.content, 'the request')
}

const essenceOf = ({ mediaType }: Content): string => mediaType.replace(/;.*/s, '').trim().toLowerCase()

const covers = (range: string, type: string): boolean =>
  range === '*/*' || (range.endsWith('/*') && type.startsWith(range.slice(0, -1)))

const mediumOf = (content: Content): Wire['medium'] =>
  isXmlType(content.mediaType) ? 'xml' : isFormOfTexts(content) ? 'text' : undefined

/** Whether a body is any bytes. OpenAPI 3.0 says so with a binary string, and 3.1 with no schema at all. */
function isBytes({ mediaType, schema = {} }: Content): boolean {
  const { type = 'string', format = 'binary', contentMediaType: _, ...rest } = flatten(schema)
  return !isJsonType(mediaType) && type === 'string' && format === 'binary' && constraintsIn(rest) === 0
}

export function compareContent(
  wire: Wire,
  before: readonly Content[],
  after: readonly Content[],
  message: string,
): void {
  const { pairs, removed, added } = pairUp(before, after, ({ mediaType }) => mediaType, essenceOf)
  const show = (contents: readonly Content[]): string => listed(contents.map(({ mediaType }) => quoted(mediaType)))
  // A wider range takes every request that it did; a narrower reply is still what the client was told to expect.
  const successorOf = (old: Content): Content | undefined =>
    after.find((fresh) =>
      wire.direction === 'request'
        ? covers(essenceOf(fresh), essenceOf(old))
        : covers(essenceOf(old), essenceOf(fresh)),
    )
  const lost = removed.filter((old) => !successorOf(old))
  const site = siteOf(wire, removed[0], added[0])
  if (lost.length > 0) {
    const instead = added.length > 0 ? `, but can be ${show(added)}` : ''
    const text =
      after.length === 0 ? `${message} no longer has a body` : `${message} can no longer be ${show(lost)}${instead}`
    wire.changes.add('media-type-removed', site, text)
  } else if (added.length > 0) wire.changes.add('media-type-added', site, `${message} can now be ${show(added)}`)
  const succeeded = removed.flatMap((old) => [successorOf(old) ?? []].flat().map((fresh) => [old, fresh] as const))
  for (const [old, fresh] of [...pairs, ...succeeded]) {
    for (const text of encodingChanges(old, fresh))
      wire.changes.add('parameter-style-changed', siteOf(wire, old, fresh), text)
    if (!isBytes(old) || !isBytes(fresh)) compareSchemas({ ...wire, medium: mediumOf(old) }, 'the body', old, fresh)
    compareSchemas(
      wire,
      'each streamed item',
      { at: old.at, schema: old.itemSchema },
      { at: fresh.at, schema: fresh.itemSchema },
    )
  }
}

export function compareSuccesses(wire: Wire, before: Described, after: Described): void {
  const successes = ({ responses }: Described): WireResponse[] =>
    responses.filter(({ status, implied }) => !implied && !isError(status, responses))
  // A status that became another still has a body to compare.
  const { pairs, removed, added } = pairUp(
    successes(before),
    successes(after),
    ({ status }) => status,
    ({ status }) => status[0],
  )
  for (const old of removed)
    wire.changes.add('success-status-removed', siteOf(wire, old), `the reply ${old.status} is gone`)
  for (const fresh of added)
    wire.changes.add('success-status-added', siteOf(wire, undefined, fresh), `the reply can now be ${fresh.status}`)
  for (const [old, fresh] of pairs) {
    if (old.status !== fresh.status) {
      const code = old.status.endsWith('XX') ? 'success-status-added' : 'success-status-removed'
      wire.changes.add(code, siteOf(wire, old, fresh), `the status is now ${fresh.status} (was ${old.status})`)
    }
    compareReplies(wire, old, fresh)
  }
}

/** Whether a status is an error. `default` is one only if a success or a redirect is declared beside it. */
const isError = (status: string, all: readonly WireResponse[]): boolean =>
  isErrorStatus(status) || (status === 'default' && all.some((other) => /^[123]/.test(other.status)))

/** Compares the error replies that OpenAPI declares. Errors that follow from part 7 are compared there. */
export function compareDeclaredErrors(wire: Wire, before: Described, after: Described): void {
  const errors = ({ responses }: Described): WireResponse[] =>
    responses.filter(({ status }) => isError(status, responses))
  const { pairs, removed, added } = pairUp(errors(before), errors(after), ({ status }) => status)
  for (const old of removed.filter(({ implied }) => !implied)) {
    wire.changes.add('error-removed', siteOf(wire, old), `the reply ${old.status} is no longer declared`)
  }
  for (const fresh of added.filter(({ implied }) => !implied)) {
    wire.changes.add('error-added', siteOf(wire, undefined, fresh), `the reply can now be ${fresh.status}`)
  }
  for (const [old, fresh] of pairs) if (!old.implied && !fresh.implied) compareReplies(wire, old, fresh)
}

function compareReplies(outer: Wire, before: WireResponse, after: WireResponse): void {
  const wire = { ...outer, ...siteOf(outer, before, after) }
  const reply = `the reply ${after.status}`
  compareContent(wire, before.content, after.content, reply)
  compareHeaders(wire, before.headers, after.headers, reply)
}

/** Compares the headers that a client reads, on a reply or on the delivery of an event. */
export function compareHeaders(
  wire: Wire,
  before: readonly WireParameter[],
  after: readonly WireParameter[],
  reply: string,
): void {
  const { pairs, removed, added } = pairUp(before, after, keyOf)
  for (const old of removed.filter(({ implied }) => !implied)) {
    wire.changes.add('reply-header-removed', siteOf(wire, old), `${reply} no longer has ${showParameter(old)}`)
  }
  for (const fresh of added.filter(({ implied }) => !implied)) {
    wire.changes.add('reply-header-added', siteOf(wire, undefined, fresh), `${reply} now has ${showParameter(fresh)}`)
  }
  for (const [old, fresh] of pairs.filter((pair) => !pair.some(({ implied }) => implied))) {
    if (old.required && !fresh.required) {
      wire.changes.add('reply-header-removed', siteOf(wire, old, fresh), `${reply} may now lack ${showParameter(old)}`)
    }
    const [was, is] = [showStyle(old, fresh.schema), showStyle(fresh, fresh.schema)]
    if (was !== is) {
      const text = `${showParameter(fresh)} is now written as ${is} (was ${was})`
      wire.changes.add('parameter-style-changed', siteOf(wire, old, fresh), text)
    }
    compareSchemas({ ...wire, medium: fresh.mediaType ? undefined : 'text' }, showParameter(fresh), old, fresh)
  }
}
