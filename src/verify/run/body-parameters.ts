import { groupBy } from '../../base/group-by.js'
import type { Json } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { inputAt } from '../../expr/declared-bodies.js'
import type { Contract } from '../../model/contract.js'
import { pagingOf, parameterNamesOf, takesParametersInBody } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { isJsonType } from '../../wire/media-type.js'
import { fromText } from '../../wire/text-value.js'
import { parameterSchema } from '../exchange/read-parameters.js'
import { bodySchema, contentOf, schemaAt } from '../exchange/schemas.js'

type Query = readonly (readonly [string, string])[]

/**
 * Splits the parameters of a list that takes a body: those for the query, and the members for the body, each at its
 * steps. A parameter goes into the body wherever the contract has a place for it there.
 */
export function splitParameters(
  contract: Contract,
  endpoint: Endpoint,
  query: Query,
): { query: Query; members: [Path, Json][] } {
  if (!takesParametersInBody(endpoint)) return { query, members: [] }
  const content = contentOf(endpoint)
  const isInQuery = (name: string): boolean => endpoint.declared?.parameters.some((one) => one.name === name) ?? false
  const body =
    content && isJsonType(content.mediaType) && inputAt(endpoint).length === 0
      ? bodySchema(contract, endpoint)
      : undefined
  const hasPlace = (name: string): boolean =>
    content ? body !== undefined && schemaAt(body, name.split('.')) !== undefined : !isInQuery(name)
  const names = parameterNamesOf(endpoint).filter(hasPlace)
  const members = [...groupBy(query, ([name]) => name)].flatMap(([name, pairs]): [Path, Json][] =>
    names.includes(name)
      ? [
          [
            name.split('.'),
            memberFor(
              contract,
              endpoint,
              name,
              pairs.map(([, text]) => text),
            ),
          ],
        ]
      : [],
  )
  return { query: query.filter(([name]) => !names.includes(name)), members }
}

/** The value of a parameter as a body writes it: with its type, and as a list where it takes several. */
function memberFor(contract: Contract, endpoint: Endpoint, name: string, texts: readonly string[]): Json {
  const parameter = endpoint.parameters.find((one) => one.name === name)
  const paging = pagingOf(endpoint)
  const isCount = name === paging?.sizeParameter || paging?.kind === 'offset' || paging?.kind === 'page'
  const schema: Schema = parameter
    ? parameterSchema(contract, endpoint, parameter)
    : { type: isCount ? 'integer' : 'string' }
  const takesSeveral = schema.items !== undefined || (parameter?.kind === 'filter' && parameter.test === 'one of')
  if (!takesSeveral) return fromText(texts[0] ?? '', schema)
  return texts.flatMap((text) => text.split(',')).map((text) => fromText(text, schema.items ?? schema))
}
