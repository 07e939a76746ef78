import { fromPointer } from '../../base/pointer.js'
import type { Position } from '../../base/position.js'
import { placeOfViolation } from '../../engine/nesting.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import type { Body } from '../../model/declared.js'
import { pagingOf } from '../../model/endpoint-facts.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Violation } from '../../schema/explain.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'

/** Where the parameter that a violation is about is written. */
export function ruleOfParameter(endpoint: Endpoint, { path }: Violation): Position {
  const named = [...endpoint.parameters, ...(endpoint.declared?.parameters ?? [])].find(({ name }) => name === path)
  const paging = pagingOf(endpoint)
  const isPaging = paging && [paging.sizeParameter, paging.positionParameter, paging.backParameter].includes(path)
  return (named ?? (isPaging ? paging : endpoint)).at
}

/** Where the member of the body that a violation is about is written. */
export function ruleOfBody(contract: Contract, { request, declared, at }: Endpoint, violation: Violation): Position {
  if (request.kind === 'shape') return placeOfViolation(contract, shapeNamed(contract, request.shape), [violation])
  return declared?.body ? declaredPlace(declared.body, violation) : at
}

/** The innermost schema on the way to a violation. */
function declaredPlace({ content, at }: Body, { path }: Violation): Position {
  let schema = content[0]?.schema
  let place = at
  for (const step of fromPointer(path)) {
    schema = schema && (propertiesOf(schema).get(step) ?? flatten(schema).items)
    place = schema?.at ?? place
  }
  return place
}
