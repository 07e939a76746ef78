import { placeOf } from '../../base/position.js'
import { describeEndpoint } from '../../emit/describe/describe-endpoint.js'
import { Refusal } from '../../engine/refusal.js'
import type { Access } from '../../model/authentication.js'
import { consequencesAt } from '../../model/consequences.js'
import type { Declared } from '../../model/declared.js'
import { type Endpoint, nameOf, showDoes } from '../../model/endpoints.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isStatedEndpoint, openPartFor } from '../../model/openness.js'
import { isBefore } from '../../model/versioning.js'
import { defaultVersionOf } from '../../model/versions.js'
import type { MockDefinition } from '../definition.js'
import { showEffect, showLimits, showSets, showType } from './facts.js'
import { withoutHtml } from './prose.js'
import type { ListedEndpoint, OpenedEndpoint } from './protocol.js'

export function endpointNamed({ contract }: MockDefinition, name: string): Endpoint {
  const endpoint = contract.endpoints.find((each) => nameOf(each) === name)
  if (!endpoint) throw new Refusal('not found', `The contract has no endpoint ${name}.`)
  return endpoint
}

export function listedEndpoint({ contract, inferred }: MockDefinition, endpoint: Endpoint): ListedEndpoint {
  const { method, path, does, declared } = endpoint
  const name = nameOf(endpoint)
  const firstSegment = path.split('/').find((segment) => /^(?!v\d+$)[^{]+$/.test(segment))
  return {
    name,
    method,
    path,
    group: (declared ? declared.tags[0] : 'resource' in does ? does.resource : undefined) ?? firstSegment ?? '/',
    about: withoutHtml(declared?.summary ?? (isOpen(does) ? (declared?.operationId ?? '') : showDoes(does))),
    status: inferred.has(name) ? 'inferred' : isStatedEndpoint(contract, endpoint) ? 'stated' : 'open',
  }
}

/** Describes the endpoint's requests and replies in the default version, or else in the first version that has it. */
export function onTheWire({ contract }: MockDefinition, endpoint: Endpoint): Declared {
  const [usual, { since }] = [defaultVersionOf(contract), endpoint]
  const isLater = since !== undefined && usual !== undefined && isBefore(contract.versioning, usual, since)
  return describeEndpoint(contract, endpoint, isLater ? since : usual)
}

export function openedEndpoint(definition: MockDefinition, endpoint: Endpoint): OpenedEndpoint {
  const { does, access, selects, guard, sets, handler, since, limits, at } = endpoint
  const { parameters, responses } = onTheWire(definition, endpoint)
  const facts = {
    Does: isOpen(does) ? undefined : showDoes(does),
    Roles: isOpen(access) ? undefined : showAccess(access),
    Selects: ifStated(selects)?.text,
    'Only if': ifStated(guard)?.holds.text,
    Sets: showSets(sets),
    Effects: consequencesAt(definition.contract, endpoint).effects.map(showEffect).join('; '),
    Handler: handler,
    Since: since,
    Limits: showLimits(limits).join(', '),
    Statuses: responses.map(({ status }) => status).join(', '),
  }
  return {
    description: withoutHtml(endpoint.description ?? ''),
    evidence: definition.inferred.get(nameOf(endpoint)) ?? [],
    openIn: openPartFor(definition.contract, endpoint),
    facts: Object.entries(facts).flatMap(([name, text]) => (text ? [[name, text] as const] : [])),
    parameters: parameters.map(({ name, in: place, schema, required, description }) => ({
      name,
      in: place,
      type: showType(schema),
      required,
      description: description && withoutHtml(description),
    })),
    at: placeOf(at),
  }
}

const showAccess = ({ anyone, roles }: Access): string => (anyone ? 'anyone' : roles.join(', ') || 'any known caller')
