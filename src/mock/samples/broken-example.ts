import { fromPointer } from '../../base/pointer.js'
import { responseFor } from '../../model/declared.js'
import { inPrismForm, type Violation, violationsHeader } from '../../proxy/violation.js'
import { unquoted } from '../../schema/examples.js'
import { validate } from '../../schema/validate.js'
import type { Exchange, Reply } from '../../server/exchange.js'
import { problem } from '../../server/request/refuse.js'
import { isJsonType } from '../../wire/media-type.js'

/**
 * Marks a reply whose example breaks its schema with `sl-violations`, or with `isError` replaces it by a 500. Only an
 * example that a request names can be broken, since the others are chosen for fitting.
 */
export function withViolations(exchange: Exchange, reply: Reply, name: string, isError: boolean): Reply {
  const violations = violationsOf(exchange, reply, name)
  if (violations.length === 0) return reply
  const headers = Object.fromEntries(violationsHeader(violations))
  if (!isError) return { ...reply, headers: { ...reply.headers, ...headers } }
  const detail = 'The preferred example breaks its schema. Correct it, or run the mock without --errors.'
  return problem(500, detail, { validation: violations.map(inPrismForm) }, headers)
}

function violationsOf({ endpoint }: Exchange, reply: Reply, name: string): Violation[] {
  if (!endpoint?.declared || !isJsonType(reply.headers['content-type'] ?? '')) return []
  for (const { mediaType, schema, examples } of responseFor(endpoint.declared, reply.status)?.content ?? []) {
    const example = examples.find((each) => each.name === name)
    if (!example || !schema || !(isJsonType(mediaType) || mediaType.includes('*'))) continue
    return validate(schema, unquoted(example.value), 'reply').map(({ path, message }) => ({
      by: 'service',
      severity: 'error',
      name: 'invalid_example',
      subject: name,
      message: `${path || 'the body'} ${message}`,
      location: ['response', 'body', ...fromPointer(path)],
    }))
  }
  return []
}
