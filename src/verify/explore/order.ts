import { memo } from '../../base/memo.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { bodySchema } from '../exchange/schemas.js'
import type { Run } from '../run/run.js'
import { isAtRecord, levelsOf, patternOf } from '../safety/addresses.js'
import { effectOf } from '../safety/effects.js'
import { checkable } from '../setup/endpoints.js'
import { type Kinds, kindOf, kindsOfEndpoint, kindsOfLevel, kindsOfName, overlap } from './kinds.js'

/** Whether an endpoint itself lies at or below a level, and so cannot be what makes or finds the record there. */
const needsLevel = (contract: Contract, endpoint: Endpoint, pattern: string): boolean =>
  levelsOf(contract, endpoint)
    .slice(0, isAtRecord(contract, endpoint) && effectOf(contract, endpoint).kind === 'create' ? -1 : undefined)
    .some((level) => level.pattern === pattern)

const producerTables = memo((contract: Contract) =>
  checkable(contract).filter((endpoint) => {
    const { kind } = effectOf(contract, endpoint)
    return kind !== 'change' && (kind === 'create' || !isAtRecord(contract, endpoint))
  }),
)

/** The endpoints that make or list records of some sort, for the level of that pattern. */
const sourcesOf = (contract: Contract, kinds: Kinds, pattern: string): Endpoint[] =>
  producerTables(contract).filter(
    (endpoint) => overlap(kindsOfEndpoint(contract, endpoint), kinds) && !needsLevel(contract, endpoint, pattern),
  )

/** The operations by which this run may make records of some sort. */
export const creatorsOf = (
  { stated, transport }: Pick<Run, 'stated' | 'transport'>,
  kinds: Kinds,
  pattern = '',
): Endpoint[] =>
  sourcesOf(stated, kinds, pattern).filter((endpoint) => {
    const { kind, risk } = effectOf(stated, endpoint)
    return kind === 'create' && (risk === undefined || transport.gate.isAllowed(endpoint))
  })

/**
 * Whether a listed record of some sort may be the parent of a new one. That is so only if the contract has no way at
 * all to make such a parent, since even a new child is a change to somebody's record.
 */
export function mayBorrow({ stated, transport }: Run, kinds: Kinds, pattern = ''): boolean {
  const makes = (endpoint: Endpoint): boolean =>
    endpoint.method === 'POST' &&
    effectOf(stated, endpoint).kind !== 'search' &&
    overlap([kindOf(patternOf(stated, endpoint).split('/').at(-1) ?? '')], kinds) &&
    !needsLevel(stated, endpoint, pattern) &&
    (effectOf(stated, endpoint).risk === undefined || transport.gate.isAllowed(endpoint))
  return creatorsOf({ stated, transport }, kinds, pattern).length === 0 && !stated.endpoints.some(makes)
}

/** What the required members and parameters of a request may refer to. */
function referredBy(contract: Contract, endpoint: Endpoint): Kinds {
  const inBody = (schema: Schema, depth: number): Kinds =>
    [...propertiesOf(schema)]
      .filter(([name]) => flatten(schema).required?.includes(name))
      .flatMap(([name, inner]) => [
        ...(inner.reference === undefined ? kindsOfName(name) : [kindOf(inner.reference)]),
        ...(depth > 0 ? inBody(flatten(inner).items ?? inner, depth - 1) : []),
      ])
  const parameters = (endpoint.declared?.parameters ?? []).filter((one) => one.required && one.in !== 'path')
  return [...inBody(bodySchema(contract, endpoint) ?? {}, 2), ...parameters.flatMap(({ name }) => kindsOfName(name))]
}

/** The endpoints whose replies may give what a request to `endpoint` needs. */
function producersOf(contract: Contract, endpoint: Endpoint): Endpoint[] {
  const isLinked = ({ declared }: Endpoint): boolean =>
    declared?.responses.some(({ links }) =>
      links.some((link) => link.endpoint === `${endpoint.method} ${endpoint.path}`),
    ) ?? false
  return [
    ...linking(contract).filter(isLinked),
    ...levelsOf(contract, endpoint).flatMap((level) =>
      sourcesOf(contract, kindsOfLevel(contract, level), level.pattern),
    ),
    ...sourcesOf(contract, referredBy(contract, endpoint), ''),
  ].filter((other) => levelsOf(contract, other).length <= levelsOf(contract, endpoint).length + 1)
}

const linking = memo((contract: Contract) =>
  checkable(contract).filter(({ declared }) => declared?.responses.some(({ links }) => links.length > 0)),
)

/**
 * The wanted endpoints and those that produce what they need, each after its producers. Parents come before children,
 * and a create before the reads that can then show its record.
 */
export function inOrder(contract: Contract, wanted: readonly Endpoint[]): Endpoint[] {
  const depthOf = (endpoint: Endpoint): number => levelsOf(contract, endpoint).length
  const rank = (endpoint: Endpoint): number =>
    depthOf(endpoint) * 100 +
    Number(effectOf(contract, endpoint).kind !== 'create') * 50 +
    patternOf(contract, endpoint).split('/').length
  const [entered, ordered] = [new Set<Endpoint>(), [] as Endpoint[]]
  const visit = (endpoints: readonly Endpoint[]): void => {
    for (const endpoint of endpoints.toSorted((a, b) => rank(a) - rank(b))) {
      if (entered.has(endpoint)) continue
      entered.add(endpoint)
      visit(producersOf(contract, endpoint))
      ordered.push(endpoint)
    }
  }
  visit(wanted)
  return ordered
}
