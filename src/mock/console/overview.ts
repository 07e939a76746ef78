import type { Diagnostic } from '../../base/diagnostic.js'
import type { Position } from '../../base/position.js'
import { type Place, placeOf } from '../../base/position.js'
import type { Note } from '../../load/loaded.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { effectsOf } from '../../model/effects.js'
import { nameOf } from '../../model/endpoints.js'
import { ifStated } from '../../model/open.js'
import { isStatedTransition } from '../../model/openness.js'
import { isSettled, PARTS, type PartName } from '../../model/parts.js'
import { type StateMachine, showAfter } from '../../model/states.js'
import { tokenSchemesOf } from '../../server/routes.js'
import type { MockDefinition, Reading } from '../definition.js'
import type { Mock } from '../mock.js'
import { listedEndpoint } from './endpoints.js'
import { excerptAt } from './excerpt.js'
import { FACTS, showEffect, showSets } from './facts.js'
import { withoutHtml } from './prose.js'
import type { Overview, ShownDiagnostic, ShownMachine, ShownNote, ShownPart, Some } from './protocol.js'
import { listedStream } from './stream.js'

const MOST_SHOWN = 100

const some = <T, Shown>(all: readonly T[], show: (item: T) => Shown): Some<Shown> => ({
  shown: all.slice(0, MOST_SHOWN).map(show),
  total: all.length,
})

const writtenAt = ({ sources }: Reading, at: Position | undefined): Place | undefined =>
  at && sources.has(at.file) ? placeOf(at) : undefined

/** All that the page shows of the contract, but for the details of each endpoint and resource. */
export function overviewOf({ definition, failedReload }: Mock): Overview {
  const { contract, stated } = definition
  return {
    title: contract.title,
    file: contract.file,
    basePath: contract.basePath,
    parts: PARTS.map((part) => ({ ...part, ...shownPart(definition, part.name) })),
    diagnostics: shownDiagnostics(stated),
    failedReload: failedReload && { message: failedReload.message, diagnostics: shownDiagnostics(failedReload) },
    resources: resourcesOf(contract).map(({ name }) => name),
    machines: [...contract.machines.values()].map((machine) => shownMachine(machine, contract, stated)),
    endpoints: [
      ...contract.endpoints.map((endpoint) => listedEndpoint(definition, endpoint)),
      ...(contract.events.stream ? [listedStream(contract.events.stream)] : []),
    ],
    tokenPaths: tokenSchemesOf(contract).map(({ tokenPath }) => nameOf({ method: 'POST', path: tokenPath })),
  }
}

const shownDiagnostics = ({ diagnostics, sources }: Reading): Some<ShownDiagnostic> =>
  some(
    diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity)),
    ({ severity, code, message, hint, at }: Diagnostic) => ({
      severity,
      code,
      message,
      hint,
      excerpt: excerptAt(sources, at, 0),
    }),
  )

function shownPart(definition: MockDefinition, name: PartName): Omit<ShownPart, 'number' | 'name' | 'title'> {
  const { contract, stated, notes } = definition
  const shownNotes = (wanted: Note['kind']): Some<ShownNote> =>
    some(
      notes.filter(({ part, kind }) => part === name && kind === wanted),
      ({ subject, message, quote, line }) => ({
        said: [subject, message].filter(Boolean).join(': '),
        quote,
        at: line === undefined ? undefined : placeOf({ file: contract.file, line, column: 1 }),
      }),
    )
  const [written, running] = [stated.contract.parts[name], contract.parts[name]]
  return {
    state: !isSettled(written) && isSettled(running) ? 'inferred' : written.state,
    prose: withoutHtml(written.prose),
    facts: some([...new Set(FACTS[name](contract))], String),
    open: some(running.open, ({ message, hint, at }) => ({ message, hint, at: writtenAt(stated, at) })),
    inferred: some(inferredIn(definition, name), ([about, evidence]) => ({ about, evidence })),
    readings: shownNotes('reading'),
    notUnderstood: shownNotes('not understood'),
    at: writtenAt(stated, written.at),
  }
}

function inferredIn(
  { inferred, findings, notes }: MockDefinition,
  name: PartName,
): (readonly [string, readonly string[]])[] {
  if (notes.length > 0)
    return notes
      .filter(({ part, kind }) => part === name && kind === 'guess')
      .map(({ subject = '', message = '' }) => [subject, [message]])
  if (name === 'endpoints') return [...inferred]
  return findings.filter(({ parts }) => parts.includes(name)).map(({ title, evidence }) => [title, evidence])
}

const shownMachine = (
  { resource, field, states, transitions }: StateMachine,
  { effects }: Contract,
  stated: Reading,
): ShownMachine => ({
  resource,
  field,
  states,
  transitions: transitions.map((row) => {
    const after = ifStated(row.after)
    return {
      from: ifStated(row.from) ?? [],
      move: row.move,
      to: ifStated(row.to),
      open: !isStatedTransition(row),
      after: after === undefined ? undefined : showAfter(after),
      onlyIf: ifStated(row.guard)?.holds.text,
      sets: showSets(row.sets),
      handler: ifStated(row.handler),
      effects: effectsOf(effects, { resource, actions: [row.move] }).map(showEffect),
      at: writtenAt(stated, row.at),
    }
  }),
})
