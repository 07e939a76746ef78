import { entriesOf, isObject } from '../../base/json.js'
import type { Declared, Link, Response } from '../../model/declared.js'
import type { Node } from '../yaml/node.js'
import { readContent } from './content.js'
import { readParameter } from './parameters.js'
import type { Reading } from './reading.js'
import { swaggerContent } from './swagger-bodies.js'

/** The endpoint that a link leads to, as `GET /orders/{id}`. */
export type LinkTarget = (link: Node) => string | undefined

export function readResponses(operation: Node, targetOf: LinkTarget, reading: Reading): Response[] {
  const { references, problems } = reading
  return references
    .member(operation, 'responses')
    .entries()
    .flatMap(([key, written]): Response[] => {
      if (key.startsWith('x-')) return []
      if (!/^(?:[1-5](?:\d\d|XX)|default)$/i.test(key)) {
        problems.add(
          'odd-response',
          written.keyAt,
          `"${key}" is not a status, so this response is ignored.`,
          'Write 200, 2XX or default.',
        )
        return []
      }
      const node = references.follow(written)
      const content = reading.version === 2 ? swaggerContent(node, operation, reading) : readContent(node, reading)
      const isEmpty = ['204', '205', '304'].includes(key)
      if (isEmpty && content.length > 0) {
        problems.add(
          'odd-response',
          written.keyAt,
          `A ${key} has no body, so this one is ignored.`,
          'Remove it, or answer 200.',
        )
      }
      const headers = references
        .member(node, 'headers')
        .entries()
        .filter(([name]) => name.toLowerCase() !== 'content-type')
      // OpenAPI 2.0 has no links, so documents give them as an extension.
      const links = ['links', 'x-links'].flatMap((key) => references.member(node, key).entries())
      return [
        {
          status: /^d/i.test(key) ? 'default' : key.toUpperCase(),
          headers: headers.map(([name, header]) => readParameter(references.follow(header), name, 'header', reading)),
          content: isEmpty ? [] : content,
          links: links.flatMap(([name, link]) => readLink(name, references.follow(link), targetOf, reading) ?? []),
          description: references.member(node, 'description').text,
          at: written.keyAt,
        },
      ]
    })
}

/** The lowest success that is declared; failing that the lowest redirect, or else `default`. */
export function successOf({ responses }: Declared): Response | undefined {
  const successes = responses.filter(({ status }) => /^[23d]/.test(status))
  return successes.sort((a, b) => (a.status < b.status ? -1 : 1))[0]
}

function readLink(name: string, node: Node, targetOf: LinkTarget, { problems }: Reading): Link | undefined {
  const endpoint = targetOf(node)
  if (endpoint === undefined) {
    problems.add(
      'broken-reference',
      node.at,
      `The link "${name}" leads to no operation.`,
      'Correct its operationId or operationRef.',
    )
    return undefined
  }
  const { value } = node.get('parameters')
  return {
    name,
    endpoint,
    parameters: new Map(isObject(value) ? entriesOf(value) : []),
    requestBody: node.get('requestBody').value,
  }
}
