import type { Cause, Effect, EffectAction } from '../../model/effects.js'
import { nameOf, showDoes } from '../../model/endpoints.js'
import type { Assignment } from '../../model/expression.js'
import { isOpen, OPEN, type OrOpen } from '../../model/open.js'
import { isFixed } from '../../model/resources.js'
import { readAction, waitsForShapes } from './actions.js'
import { refuseBackwards } from './backwards-action.js'
import type { Cell } from './cell.js'
import { readExpression, readSets } from './expressions.js'
import { namesIn } from './items.js'
import type { Known } from './known.js'
import { resourceNamed } from './names.js'
import { RowReader } from './row-reader.js'
import type { Targets } from './scoped.js'
import type { Row } from './tables.js'

const UNAVAILABLE = 'the requests that lead to it answer 501'

/** Compiles the table of effects of part 4. */
export const compileEffects = (known: Known, targets: Targets): Effect[] =>
  known.tables.effects.map((row) => compileEffect(known, targets, row))

function compileEffect(known: Known, targets: Targets, row: Row<'effects'>): Effect {
  const reader = new RowReader(known.report, 'effects', row, 'an effect')
  const when = reader.needed('when', 'it never happens', (cell) => readCauses(known, targets, cell))
  const does = reader.needed('does', UNAVAILABLE, (cell) => readEffectAction(known, cell))
  if (!isOpen(does)) checkSelects(known, row, does)
  return {
    when,
    onlyIf: reader.optional('onlyIf', UNAVAILABLE, readExpression),
    forEach: reader.optional('forEach', UNAVAILABLE, readExpression),
    does,
    selects: isOpen(does) ? row.selects && OPEN : reader.optional('selects', UNAVAILABLE, readExpression),
    sets: reader.optional('sets', UNAVAILABLE, (cell) => readEffectSets(known, does, cell)) ?? [],
    description: row.description?.text,
    at: row.does?.at ?? row.at,
  }
}

function readCauses(known: Known, targets: Targets, cell: Cell): Cause[] | undefined {
  const isMove = ({ text }: Cell): boolean =>
    [...known.machines.values()].some(({ resource, transitions }) =>
      transitions.some(({ move }) => text === `${move} ${resource}`),
    )
  const causes = namesIn(cell, isMove).map((item) =>
    /^\w+ +\//.test(item.text) ? readEndpoint(known, targets, item) : readWrite(known, item),
  )
  return causes.every((cause) => cause !== undefined) ? causes : undefined
}

function readEndpoint({ report }: Known, targets: Targets, item: Cell): Cause | undefined {
  const [route] = targets.named(item).keys()
  if (!route || isOpen(route.does)) return undefined
  const { does, method } = route
  if (!('resource' in does) || does.kind === 'list') {
    const hint = 'Name one that works on one record. It may do "read", if it changes nothing itself.'
    return report.add('bad-effect', item.at, `${nameOf(route)} does "${does.kind}", so it has no "self".`, hint)
  }
  if (method === 'GET' || method === 'HEAD') {
    const hint = 'Give the endpoint the method POST, PUT or DELETE. It may still do "read".'
    return report.add('bad-effect', item.at, `A ${method} must change nothing, so it has no effects.`, hint)
  }
  return { resource: does.resource, endpoint: nameOf(route) }
}

function readWrite(known: Known, item: Cell): Cause | undefined {
  const { report, shapes } = known
  if (!shapes.has(item.text) && refuseBackwards(known, item)) return undefined
  if (shapes.has(item.text) || !item.text.includes(' '))
    return waitsForShapes(known, item) ? undefined : resourceNamed(report, shapes, item) && { resource: item.text }
  const does = readAction(known, item)
  if (does?.kind !== 'list' && does?.kind !== 'read')
    return does && { resource: does.resource, action: does.kind === 'move' ? does.move : does.kind }
  const hint = 'Name an action that writes, a move, or one endpoint, as in "POST /notes/{id}/star".'
  return report.add('bad-effect', item.at, `"${does.kind}" changes nothing, so it has no effects.`, hint)
}

function readEffectAction(known: Known, cell: Cell): EffectAction | undefined {
  const does = readAction(known, cell)
  if (!does || does.kind === 'move') return does
  const { kind, resource } = does
  if (kind !== 'read' && kind !== 'list' && kind !== 'replace') return { kind, resource }
  const hint = 'Write create, put, update, delete or a move, and then the resource.'
  return known.report.add('bad-effect', cell.at, `An effect cannot "${kind}".`, hint)
}

function checkSelects({ report }: Known, { selects, at }: Row<'effects'>, does: EffectAction): void {
  if (does.kind === 'create' && selects) {
    const hint = `To create one only if there is none like it, write "put ${does.resource}".`
    report.add('bad-effect', selects.at, '"create" makes a new record, so it selects none.', hint)
  } else if (does.kind !== 'create' && !selects) {
    const hint = 'Fill in Selects, in which each record is "other", as in `other.parent == self.id`.'
    report.add('missing-cell', at, `Nothing says which records "${showDoes(does)}" is about.`, hint)
  }
}

function readEffectSets({ report, shapes }: Known, does: OrOpen<EffectAction>, cell: Cell): Assignment[] | undefined {
  const shape = isOpen(does) ? undefined : shapes.get(does.resource)
  if (isOpen(does) || !shape) return undefined
  if (does.kind === 'delete' || does.kind === 'move') {
    const hint = does.kind === 'move' ? 'Set it in the move’s own row, or in a further "update".' : 'Clear this cell.'
    return report.add('bad-assignment', cell.at, `The effect "${showDoes(does)}" cannot set a field.`, hint)
  }
  const creates = does.kind !== 'update'
  const sets = readSets(report, cell, shape, creates, creates ? ['tenant'] : [])
  const fixed = sets?.map(({ field }) => shape.fields.get(field)).find((field) => field && isFixed(field))
  if (creates || !fixed) return sets
  const hint = 'It keeps the value that it was created with.'
  return report.add('bad-assignment', cell.at, `An effect cannot change ${shape.name}.${fixed.name}.`, hint)
}
