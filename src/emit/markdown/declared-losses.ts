import { successOf } from '../../expr/declared-bodies.js'
import { schemesAt } from '../../model/accounts.js'
import type { Contract } from '../../model/contract.js'
import type { Declared, Response } from '../../model/declared.js'
import { takesParametersInBody } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { MULTIPART, servesFile, takesFiles } from '../../model/files.js'
import { ifStated } from '../../model/open.js'
import { writtenPathFields } from '../../model/path-lookups.js'
import { defaultVersionOf } from '../../model/versions.js'
import { flatten } from '../../schema/flatten.js'
import { isJsonType } from '../../wire/media-type.js'
import { errorsOf } from '../describe/conditions.js'
import { keyOf } from '../describe/described.js'
import { errorReplies } from '../describe/error-replies.js'
import { downloadParameters } from '../describe/files.js'
import { parametersOf } from '../describe/parameters.js'
import { successReplies } from '../describe/success-replies.js'
import type { Losses } from '../losses.js'

/** Notes what OpenAPI says of an operation that neither a cell holds nor the tables imply. */
export function noteDeclared(contract: Contract, endpoint: Endpoint, declared: Declared, losses: Losses): void {
  const note = (what: string, applies: boolean): void => {
    if (applies) losses.note(what, nameOf(endpoint))
  }
  const versions = [defaultVersionOf(contract), ...contract.versioning.versions.map(({ name }) => name)]
  const replies = versions.flatMap((version) => [
    ...successReplies(contract, endpoint, version),
    ...errorReplies(contract, endpoint, errorsOf(contract, endpoint, version)),
  ])
  const ofDownload = servesFile(endpoint) ? downloadParameters(endpoint) : []
  const implied = new Set([...parametersOf(contract, endpoint, versions[0]), ...ofDownload].map(keyOf))
  const headers = new Set(replies.flatMap((reply) => reply.headers.map(keyOf)))
  const parameters = declared.parameters.filter((parameter) => !implied.has(keyOf(parameter)))
  const success = successOf(endpoint, declared)
  const isImplied = ({ status, description }: Response): boolean =>
    replies.some(
      (reply) =>
        reply.status === status &&
        (reply.description === description || endpoint.errors.rules.some((rule) => String(rule.status) === status)),
    )
  const others = declared.responses.filter((reply) => reply !== success)
  const contents = [
    ...(declared.body?.content ?? []).filter(({ mediaType }) => mediaType !== MULTIPART || !takesFiles(endpoint)),
    ...(servesFile(endpoint) ? [] : (success?.content ?? [])),
  ]

  note(
    'Header and cookie parameters',
    parameters.some((one) => one.in !== 'query' && one.in !== 'path'),
  )
  note(
    'What a parameter allows, its default, and that it is required',
    parameters.some(({ schema, required, in: place }) => {
      const { enum: values, minimum, maximum, maxLength, pattern, format, default: fallback } = flatten(schema)
      return (
        place === 'query' &&
        (required || [values, minimum, maximum, maxLength, pattern, format, fallback].some((one) => one !== undefined))
      )
    }),
  )
  note(
    'The type of a path parameter that selects by no field',
    declared.parameters.some(
      (one) => one.in === 'path' && !writtenPathFields(endpoint).has(one.name) && flatten(one.schema).type !== 'string',
    ),
  )
  note('That a request body is optional', declared.body?.required === false && !takesParametersInBody(endpoint))
  note(
    'Media types other than JSON and forms',
    contents.some(
      ({ mediaType }) =>
        !isJsonType(mediaType) && mediaType !== endpoint.replyMediaType && !mediaType.includes('x-www-form-urlencoded'),
    ),
  )
  note(
    'Further statuses of success',
    others.some(({ status }) => /^[123]/.test(status) && !replies.some((reply) => reply.status === status)),
  )
  note(
    'Error replies, since part 7 goes by condition and OpenAPI by status',
    others.some((reply) => !/^[123]/.test(reply.status) && !isImplied(reply)),
  )
  note('Reply headers', success?.headers.some((header) => !headers.has(keyOf(header))) ?? false)
  note('That an endpoint is deprecated', declared.deprecated)
  note('A base path of an endpoint’s own', declared.basePath !== undefined && declared.basePath !== contract.basePath)
  const access = ifStated(endpoint.access)
  const isEveryScheme =
    access?.requirements.length === schemesAt(contract.authentication, endpoint).length &&
    access.requirements.every((all) => all.length === 1 && all[0]?.scopes.length === 0)
  note(
    'Which schemes and scopes an endpoint needs: in Markdown, any scheme admits a caller',
    access?.anyone === false && !isEveryScheme,
  )
}

/** Notes what only OpenAPI can say in the other parts. */
export function noteRules({ authentication, events, errors, endpoints }: Contract, losses: Losses): void {
  for (const scheme of authentication.schemes) {
    const grants = scheme.kind === 'OAuth 2 client credentials' ? scheme.grants : undefined
    if (grants?.some((grant) => grant !== 'client_credentials'))
      losses.note('OAuth flows other than client credentials', scheme.name)
  }
  for (const { type, declared } of events.rules)
    if (declared?.body && !ifStated(events.body)) losses.note('The body of a webhook', type)
  for (const { errors: own } of endpoints)
    if (own.mediaType !== errors.mediaType)
      losses.note('A media type for the errors of one endpoint', own.mediaType ?? 'application/json')
}
