import { nearest } from '../../base/nearest.js'
import { handledMovesOf } from '../../model/consequences.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { actionOfEffect, showCause } from '../../model/effects.js'
import { CONDITIONS } from '../../model/errors.js'
import { ifStated, isOpen } from '../../model/open.js'
import { isSettled } from '../../model/parts.js'
import { fieldWith } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import { innermost } from '../tables/field-type.js'
import { raisedByGuards } from './conditions.js'

/** Warns of errors, moves and events that nothing brings about. */
export function checkUse(report: Report, contract: Contract): void {
  const { endpoints, machines, parts } = contract
  // Nothing is certainly unused if there is a handler, which can do anything, or if something is still open.
  const isKnown =
    isSettled(parts.resources) &&
    isSettled(parts.endpoints) &&
    endpoints.every(({ handler, does }) => !handler && !isOpen(does)) &&
    handledMovesOf(contract).length === 0 &&
    contract.effects.every(({ does }) => !isOpen(does)) &&
    resourcesOf(contract).every((resource) => machines.has(resource.name) || !fieldWith(resource, 'state'))
  checkErrors(report, contract, isKnown)
  if (!isKnown) return
  const done = actionsOf(contract)
  for (const { resource, transitions } of machines.values()) {
    for (const { move, at } of transitions.filter(
      ({ move }) => move !== 'create' && !done.has(`${move} ${resource}`),
    )) {
      report.addOnce(
        'unmade-move',
        at,
        `No endpoint or timer makes the move "${move} ${resource}".`,
        `Add an endpoint that does "${move} ${resource}"${move === 'update' ? '' : ', or fill in After'}.`,
      )
    }
  }
  for (const { when, at } of contract.effects) {
    const idle = ifStated(when)?.find((cause) => cause.action !== undefined && !done.has(showCause(cause)))
    if (idle)
      report.add(
        'no-effect',
        at,
        `This effect waits for "${showCause(idle)}", which nothing does.`,
        'Add an endpoint that does it, or change When.',
      )
  }
  for (const { type, when, at } of contract.events.rules) {
    const idle = ifStated(when)
      ?.map(({ action, resource }) => `${action} ${resource}`)
      .find((action) => !done.has(action))
    if (idle)
      report.add(
        'unraised-event',
        at,
        `The event "${type}" waits for "${idle}", which nothing does.`,
        'Add an endpoint that does it, or change When.',
      )
  }
}

/** The other actions that an action counts as, for events and moves. */
const ALSO: Readonly<Record<string, readonly string[]>> = { put: ['create', 'replace', 'update'], replace: ['update'] }

function actionsOf({ endpoints, effects, machines, shapes }: Contract): Set<string> {
  const done = new Set<string>()
  for (const { does } of effects) if (!isOpen(does)) done.add(`${actionOfEffect(does)} ${does.resource}`)
  for (const { does } of endpoints) {
    if (!('resource' in does)) continue
    for (const action of does.kind === 'move' ? [does.move] : [does.kind, ...(ALSO[does.kind] ?? [])])
      done.add(`${action} ${does.resource}`)
  }
  for (const { resource, transitions } of machines.values()) {
    for (const { move, after } of transitions) if (after !== undefined) done.add(`${move} ${resource}`)
  }
  for (const { name, fields } of shapes.values()) {
    if ([...fields.values()].some(({ rules, schema }) => rules.has('cascade') && innermost(schema).reference))
      done.add(`delete ${name}`)
  }
  return done
}

function checkErrors(report: Report, contract: Contract, isKnown: boolean): void {
  const raised = raisedByGuards(contract)
  const isCertain = isKnown && ![...raised].some(isOpen)
  for (const { condition, description = '', code, at } of contract.errors.rules) {
    if (condition || code === undefined || isOpen(code) || raised.has(code)) continue
    const meant = nearest(description, Object.keys(CONDITIONS))
    const hint = meant
      ? `Did you mean the condition "${meant}"?`
      : 'Name its code in an Otherwise cell. The service raises only the conditions that docs/reference/errors.md lists.'
    if (meant || isCertain) report.add('unraised-error', at, `Nothing can raise the error "${code}".`, hint)
  }
}
