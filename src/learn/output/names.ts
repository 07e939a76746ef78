import { nounWords } from '../../base/words.js'
import { nameOf } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import type { OperationDraft } from '../draft.js'
import { literalsOf } from '../history/places.js'
import { PARAMETER, type Route } from '../traffic/observation.js'

/** A name for the parameter of a pattern that selects by no field. */
export function parameterNameAt(pattern: string, index: number): string {
  const before = pattern.split(PARAMETER, index + 1)
  const noun = nounWords(literalsOf(before.at(-1) ?? '').at(-1) ?? '').join('_')
  return /^[a-z]/.test(noun) ? `${noun}_key` : `key${index + 1}`
}

/** A route's path as a contract writes it. A parameter is named after its field, unless the contract has the path. */
export function pathOf({ pattern, endpoint }: Route, { pathFields = [], does }: OperationDraft = {}): string {
  if (endpoint && (endpoint.declared || !isOpen(endpoint.does) || does === undefined)) return endpoint.path
  let index = -1
  return pattern.replaceAll(PARAMETER, () => `{${pathFields[++index] || parameterNameAt(pattern, index)}}`)
}

export const endpointName = (route: Route, operation?: OperationDraft): string =>
  nameOf({ method: route.method, path: pathOf(route, operation) })

export const allOf = (tests: readonly string[] = []): string | undefined =>
  tests.length > 1 ? tests.map((test) => (test.includes('||') ? `(${test})` : test)).join(' && ') : tests[0]
