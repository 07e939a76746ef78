import { groupBy } from '../../base/group-by.js'
import { showDate } from '../../base/instant.js'
import { showDuration, showSize } from '../../base/quantity.js'
import type { Contract } from '../../model/contract.js'
import { movesOf, resourceOf } from '../../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import type { Guard } from '../../model/expression.js'
import { ifStated, isOpen, type OrOpen } from '../../model/open.js'
import { isStatedEndpoint } from '../../model/openness.js'
import type { PartName } from '../../model/parts.js'
import { writtenPathFields } from '../../model/path-lookups.js'
import type { Transition } from '../../model/states.js'
import { camelCase, Names, pascalCase } from '../names.js'
import { eventSettings } from '../tables/events.js'
import { limitSettings, showRate } from '../tables/limits.js'
import type { Setting } from '../tables/scope.js'
import { versioningSettings } from '../tables/versioning.js'

/** Turns a name into words: `OrderLine` becomes `order line`. */
const spoken = (name: string): string => name.replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]/gu, ' ').toLowerCase()

const plural = (noun: string): string =>
  /[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : /(s|x|z|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`

/** What an endpoint does in a few words, such as `list orders`. */
function phraseOf({ does, handler, method }: Endpoint): string | undefined {
  if (isOpen(does)) return undefined
  if (!('resource' in does)) return handler && spoken(handler)
  // An update behind DELETE is a deletion to the client.
  const verb = does.kind === 'move' ? spoken(does.move) : method === 'DELETE' ? 'delete' : does.kind
  return `${verb} ${does.kind === 'list' ? plural(spoken(does.resource)) : spoken(does.resource)}`
}

export function summaryOf(endpoint: Endpoint): string | undefined {
  return endpoint.declared?.summary ?? phraseOf(endpoint)?.replace(/^./, (letter) => letter.toUpperCase())
}

/**
 * Gives each endpoint a unique operation id. A declared id is kept. Of endpoints that do the same, the one with the
 * shortest path gets the plain name.
 */
export function operationIdsOf(endpoints: readonly Endpoint[]): Map<string, string> {
  const names = new Names()
  const ids = new Map<string, string>()
  const rank = ({ declared, path }: Endpoint): number =>
    declared?.operationId === undefined ? path.split('/').length : 0
  for (const endpoint of endpoints.toSorted((a, b) => rank(a) - rank(b))) {
    const { method, path, declared, handler } = endpoint
    const byPath = camelCase(`${method.toLowerCase()} ${path.replaceAll('{', 'by ')}`)
    const plain = camelCase(phraseOf(endpoint) ?? byPath)
    const by = [...writtenPathFields(endpoint).keys()].map(pascalCase).join('And')
    const wishes = [
      plain,
      ...(handler ? [camelCase(handler)] : []),
      ...(by ? [`${plain}By${by}`] : []),
      byPath,
    ] as const
    ids.set(
      nameOf(endpoint),
      declared?.operationId === undefined ? names.take(...wishes) : names.take(declared.operationId),
    )
  }
  return ids
}

const coded = (names: readonly string[], joint = ', '): string => names.map((name) => `\`${name}\``).join(joint)

function onlyIf(guard: OrOpen<Guard> | undefined): string | undefined {
  const { holds, otherwise } = ifStated(guard) ?? {}
  return holds && `if \`${holds.text}\`${typeof otherwise === 'string' ? ` (otherwise \`${otherwise}\`)` : ''}`
}

export function moveNote({ from, move, to, after, guard }: Transition): string {
  const states = ifStated(from) ?? []
  const wait = ifStated(after)
  const target = `\`${ifStated(to) ?? '?'}\``
  const way = move === 'create' ? `Starts as ${target}` : `Moves from ${coded(states, ' or ')} to ${target}`
  return `${[way, wait !== undefined && `by itself after ${typeof wait === 'number' ? showDuration(wait) : coded([wait.text])}`, onlyIf(guard)].filter(Boolean).join(', ')}.`
}

/** What the tables say of an endpoint and OpenAPI has no keyword for, for the reader of its documentation. */
export function notesOn(contract: Contract, endpoint: Endpoint): string[] {
  const { does, access, guard, selects, limits } = endpoint
  if (!isStatedEndpoint(contract, endpoint))
    return endpoint.declared && isOpen(does) ? [] : ['The contract leaves this endpoint open.']
  const roles = ifStated(access)?.roles ?? []
  const action = does.kind === 'move' ? does.move : does.kind
  const events = contract.events.rules.filter(({ when }) =>
    ifStated(when)?.some(
      (trigger) => trigger.action === action && 'resource' in does && trigger.resource === does.resource,
    ),
  )
  const sent = [...groupBy(events, ({ onlyIf }) => (onlyIf ? 'May send' : 'Sends'))]
  const rates = limits.rates.filter((rate) => !contract.limits.rates.includes(rate))
  const selection = ifStated(selects)
  const hiding = (resourceOf(contract, endpoint)?.visibleIf ?? []).flatMap((row) => ifStated(row)?.text ?? [])
  return [
    roles.length > 0 && `Needs the role ${coded(roles, ' or ')}.`,
    selection && `Sees only records for which \`${selection.text}\`.`,
    hiding.length > 0 && `A record exists for a caller only if ${coded(hiding, ' and ')}.`,
    onlyIf(guard) && `Allowed only ${onlyIf(guard)}.`,
    ...movesOf(contract, endpoint).map(moveNote),
    does.kind === 'update' &&
      endpoint.request.kind !== 'none' &&
      'Changes only the fields that are sent; `null` clears an optional one.',
    ...sent.map(([verb, rules]) => `${verb} the event ${coded(rules.map(({ type }) => type))}.`),
    rates.length > 0 && `At most ${rates.map(showRate).join(', and ')}.`,
    limits.bodySize &&
      limits.bodySize !== contract.limits.bodySize &&
      `The body may be up to ${showSize(limits.bodySize.value)}.`,
  ].filter((note) => typeof note === 'string')
}

/** What a client should know of the parts that belong to no one operation. */
export function notesOnPart(contract: Contract, part: PartName): string[] {
  const general = ({ name, value, appliesTo }: Setting): string[] => (appliesTo ? [] : [`${name}: ${value.markdown}.`])
  if (part === 'limits') return limitSettings(contract).flatMap(general)
  if (part === 'events') return eventSettings(contract.events).flatMap(general)
  if (part === 'authentication')
    return contract.authentication.roles.flatMap(({ name, description }) =>
      description ? `\`${name}\`: ${description}` : [],
    )
  if (part !== 'versioning') return []
  const versions = contract.versioning.versions.map(({ name, deprecated, sunset }) => {
    const dates = [
      deprecated !== undefined && `deprecated on ${showDate(deprecated)}`,
      sunset !== undefined && `sunset on ${showDate(sunset)}`,
    ]
    return `${[`Version \`${name}\``, ...dates].filter(Boolean).join(', ')}.`
  })
  return [...versioningSettings(contract.versioning).flatMap(general), ...versions]
}
