import { mainContent } from '../../expr/declared-bodies.js'
import type { Contract } from '../../model/contract.js'
import type { Body, Declared } from '../../model/declared.js'
import { isDeclared, resourceOf, takesParametersInBody } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import { servesFile } from '../../model/files.js'
import { isOpen } from '../../model/open.js'
import { propertiesOf } from '../../schema/flatten.js'
import { requestBody } from './bodies.js'
import { errorsOf } from './conditions.js'
import { type Described, joined, keyOf, type WireParameter, type WireResponse } from './described.js'
import { errorReplies } from './error-replies.js'
import { downloadParameters } from './files.js'
import { parameterBody } from './parameter-body.js'
import { parametersOf, versionParameters } from './parameters.js'
import { successReplies } from './success-replies.js'

/**
 * An endpoint as a client of `version` meets it, whichever form the contract has. What OpenAPI declares stands as it
 * is, unless a table says it too: a body that names a shape behaves as in Markdown.
 */
export function describeEndpoint(contract: Contract, endpoint: Endpoint, version: string | undefined): Described {
  const { declared, does, request, response } = endpoint
  const hasShape = request.kind === 'shape' || response.kind === 'shape' || servesFile(endpoint)
  if (declared && isOpen(does) && !hasShape) {
    const parameters = joined(versionParameters(contract, endpoint.path, version), declared.parameters, keyOf)
    return { ...headingOf(declared), parameters, body: declared.body, responses: declared.responses }
  }
  const resource = resourceOf(contract, endpoint)
  const ofDownload = servesFile(endpoint) ? downloadParameters(endpoint) : []
  const parameters = joined(parametersOf(contract, endpoint, version), ofDownload, keyOf)
  const successes = successReplies(contract, endpoint, version)
  const errors = errorReplies(contract, endpoint, errorsOf(contract, endpoint, version))
  const body = requestBody(contract, endpoint, version) ?? parameterBody(endpoint, parameters)
  if (!declared) {
    const tags = resource ? [resource.name] : []
    return { tags, deprecated: false, parameters, body, responses: [...successes, ...errors], documentPath: [] }
  }
  const tablesLead = endpoint.lead === 'tables'
  const followsPart7 = ({ status }: WireResponse): boolean =>
    tablesLead && endpoint.errors.rules.some((rule) => String(rule.status) === status)
  const written = declared.responses.filter((reply) => !followsPart7(reply))
  const statusOf = ({ status }: WireResponse): string => status
  const worded = successes.map((reply) => withDeclared(reply, written))
  const replies = isDeclared(endpoint, 'response')
    ? joined(written, successes, statusOf)
    : joined(worded, written, statusOf)
  const coversErrors = replies.some(({ status }) => status === 'default')
  return {
    ...headingOf(declared),
    parameters: tablesLead
      ? joined(parameters, declared.parameters, keyOf)
      : joined(
          declared.parameters,
          parameters.filter((parameter) => !isInDeclaredBody(endpoint, parameter)),
          keyOf,
        ),
    body: bodyOf(endpoint, body),
    responses: coversErrors ? replies : joined(replies, errors, statusOf),
  }
}

/** Copies a declaration's general members one by one, since a loader may put a member behind a getter. */
function headingOf(declared: Declared): Omit<Declared, 'parameters' | 'body' | 'responses'> {
  const { operationId, summary, tags, deprecated, sunset, basePath, documentPath } = declared
  return { operationId, summary, tags, deprecated, sunset, basePath, documentPath }
}

function bodyOf({ request, declared }: Endpoint, fromShape: Body | undefined): Body | undefined {
  return request.kind === 'none' ? fromShape : (fromShape ?? declared?.body)
}

/** Whether a parameter of a list is a member of the body that OpenAPI declares, and so needs no place in the query. */
const isInDeclaredBody = (endpoint: Endpoint, { name, in: place }: WireParameter): boolean =>
  place === 'query' &&
  takesParametersInBody(endpoint) &&
  propertiesOf(mainContent(endpoint.declared?.body?.content)?.schema ?? {}).has(name.split('.')[0] ?? '')

/** The reply with the wording and the further headers that OpenAPI declares for its status. */
function withDeclared(reply: WireResponse, declared: readonly WireResponse[]): WireResponse {
  const same = declared.find(({ status }) => status === reply.status)
  if (!same) return reply
  // These two belong to the version that the document was written for, which need not be this one.
  const further = same.headers.filter(({ name }) => !/^(deprecation|sunset)$/i.test(name))
  return {
    ...reply,
    description: same.description ?? reply.description,
    headers: joined(reply.headers, further, keyOf),
  }
}
