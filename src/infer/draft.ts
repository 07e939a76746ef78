import { entriesOf, isList, isObject, isScalar, type Json, type JsonObject } from '../base/json.js'
import { writeYaml } from '../load/yaml/write-yaml.js'
import type { Contract } from '../model/contract.js'
import { isPresumed, resourceOf } from '../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import { headOf, targetOf } from './overlay.js'
import type { Proposal } from './proposal.js'
import type { Proposed } from './with-proposals.js'

const WIDTH = 120

const INTRODUCTION = [
  'Each action is a guess at behaviour that the contract leaves open, and the comment above it is the evidence.',
  'Correct or delete what is wrong, then give this file to any command with --overlay.',
]

/** The overlay as YAML for a person to review: one topic after another, each proposal below its evidence. */
export function draftText({ loaded: { contract }, topics, dropped }: Proposed): string {
  const sections = topics.map(({ title, proposals }) => [
    `  # ${`--- ${title} `.padEnd(WIDTH - 4, '-')}`,
    ...proposals.flatMap(actionLines),
  ])
  // An overlay must have an action.
  const actions = sections.length > 0 ? sections : [['  - { target: $, update: {} }']]
  const blocks = [
    [...comment(INTRODUCTION.join(' '), ''), ...blockLines(headOf(contract), ''), 'actions:'],
    ...actions,
    leftOut(dropped),
    uncreatedLines(contract),
    stillOpen(contract),
  ]
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

const actionLines = (proposal: Proposal): string[] => [
  ...comment(proposal.evidence.join(' '), '  '),
  `  - target: ${flow(targetOf(proposal), 'alone')}`,
  ...blockLines({ update: { 'x-ninefold': proposal.keys } }, '    '),
]

function leftOut(dropped: readonly Proposal[]): string[] {
  if (dropped.length === 0) return []
  return [
    '# These guesses clash with the contract, and are left out:',
    ...dropped.flatMap(({ endpoint, evidence }) =>
      listed(`${endpoint ? `${nameOf(endpoint)}: ` : ''}${evidence[0] ?? ''}`),
    ),
  ]
}

/** The reads of one record that nothing creates. Such a read makes up a record for any id, which may be a missed link. */
export const readsOfUncreated = (contract: Contract): Endpoint[] =>
  contract.endpoints.filter((endpoint) => {
    const resource = resourceOf(contract, endpoint)
    return (
      endpoint.does.kind === 'read' &&
      /\}\W*$/.test(endpoint.path) &&
      resource !== undefined &&
      isPresumed(contract, resource)
    )
  })

function uncreatedLines(contract: Contract): string[] {
  const names = readsOfUncreated(contract).map(nameOf)
  if (names.length === 0) return []
  return [
    '# Warning: nothing creates what these read, so any id gives a made-up record. If an operation does, give it "does":',
    ...names.flatMap(listed),
  ]
}

const listed = (text: string): string[] => comment(text, '').map((line) => line.replace('#', '#  '))

function stillOpen({ endpoints }: Contract): string[] {
  const open = endpoints.filter(({ does }) => isOpen(does)).map(nameOf)
  if (open.length === 0) return []
  return [
    '# Nothing shows what these do. `mock` answers them with samples, and `serve` with 501:',
    ...open.flatMap(listed),
  ]
}

function comment(text: string, indent: string): string[] {
  const room = WIDTH - indent.length - 2
  const lines = text.replace(/[\s\p{Cc}]+/gu, ' ').match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'g')) ?? []
  return lines.map((line) => `${indent}# ${line}`)
}

/** An object as lines of YAML. A value stays on one line wherever it fits. */
function blockLines(object: JsonObject, indent: string): string[] {
  return entriesOf(object).flatMap(([key, value]) => {
    const start = `${indent}${flow(key)}:`
    const line = `${start} ${flow(value, 'alone')}`
    if (line.length <= WIDTH || typeof value !== 'object' || value === null) return [line]
    if (isList(value) && value.every(isScalar)) return [start, ...filled(flow(value), `${indent}  `)]
    return [start, ...(isList(value) ? itemLines(value, `${indent}  `) : blockLines(value, `${indent}  `))]
  })
}

/** A long list of names, over as few lines as will hold it. */
function filled(list: string, indent: string): string[] {
  const lines = list.match(new RegExp(`\\S.{0,${WIDTH - indent.length - 2}}(,(?= )|$)|\\S.*?(,(?= )|$)`, 'g')) ?? []
  return lines.map((line) => `${indent}${line}`)
}

function itemLines(items: readonly Json[], indent: string): string[] {
  return items.flatMap((item) => {
    const line = `${indent}- ${flow(item, 'alone')}`
    if (line.length <= WIDTH || !isObject(item)) return [line]
    const [first = '', ...rest] = blockLines(item, `${indent}  `)
    return [`${indent}- ${first.trimStart()}`, ...rest]
  })
}

/** A value as one line of YAML. `place` matters because text needs quotes more often inside brackets than alone. */
function flow(value: Json, place: 'alone' | 'inside' = 'inside'): string {
  if (isList(value)) return `[${value.map((item) => flow(item)).join(', ')}]`
  if (isObject(value)) {
    const members = entriesOf(value).map(([key, member]) => `${flow(key)}: ${flow(member)}`)
    return members.length > 0 ? `{ ${members.join(', ')} }` : '{}'
  }
  const text =
    place === 'alone' ? writeYaml(value).trimEnd() : writeYaml([value], { flowLevel: 0 }).trimEnd().slice(1, -1)
  return typeof value === 'string' && (text.includes('\n') || text.includes("''")) ? JSON.stringify(value) : text
}
