import type { Contract } from '../model/contract.js'
import { isPresumed, resourceOf } from '../model/endpoint-facts.js'
import { type Endpoint, nameOf } from '../model/endpoints.js'
import { isOpen } from '../model/open.js'
import { headOf, targetOf } from './overlay.js'
import type { Proposal } from './proposal.js'
import type { Proposed } from './with-proposals.js'
import { blockLines, comment, flow, titleLine } from './yaml-lines.js'

const INTRODUCTION = [
  'Each action is a guess at behaviour that the contract leaves open, and the comment above it is the evidence.',
  'Correct or delete what is wrong, then give this file to any command with --overlay.',
]

/** The overlay as YAML for a person to review: one topic after another, each proposal below its evidence. */
export function draftText({ loaded: { contract }, topics, dropped }: Proposed): string {
  const sections = topics.map(({ title, proposals }) => [titleLine(title), ...proposals.flatMap(actionLines)])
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
