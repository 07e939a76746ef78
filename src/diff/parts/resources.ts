import { sameJson } from '../../base/json.js'
import { fieldSchema } from '../../emit/describe/views.js'
import { innermost } from '../../load/tables/field-type.js'
import type { Expression, Guard } from '../../model/expression.js'
import type { FieldRule } from '../../model/field-rules.js'
import { isOpen, type OrOpen } from '../../model/open.js'
import { type Field, isResource, type Shape } from '../../model/resources.js'
import { showUniqueness } from '../../model/uniqueness.js'
import { bothStated, cellOf, compareCondition, compareGuards, type Subject } from '../cells.js'
import { type Comparison, pairFields } from '../comparison.js'
import { suggestRenames } from '../likely-renames.js'
import { pairUp, without } from '../pairing.js'
import { isSameExpression } from '../reading.js'
import { SchemaWalk } from '../wire/schema-walk.js'
import { subjectOf } from '../wire/trail.js'
import { quoted, quotedNowAndWas } from '../wording.js'

/** Compares part 2, except for what the wire shows of it. `shown` names the fields and shapes that the wire shows. */
export function compareResources(comparison: Comparison, shown: ReadonlySet<string>): void {
  const { before, after, shapes, changes } = comparison
  const whole = { part: 'resources', old: before.parts.resources.at, new: after.parts.resources.at } as const
  const show = (shape: Shape): string => `the ${isResource(shape) ? 'resource' : 'shape'} ${quoted(shape.name)}`
  for (const old of shapes.removed) changes.add('shape-removed', { ...whole, old: old.at }, `${show(old)} is gone`)
  for (const fresh of shapes.added) changes.add('shape-added', { ...whole, new: fresh.at }, `${show(fresh)} is new`)
  for (const pair of shapes.pairs) {
    const [old, fresh] = pair
    const subject = { part: 'resources', old: old.at, new: fresh.at, words: quoted(fresh.name) } as const
    if (old.name !== fresh.name) changes.add('shape-renamed', subject, `${show(old)} is now called ${subject.words}`)
    for (const fields of pairFields(comparison, pair).pairs) compareField(comparison, pair, fields)
    compareUnseen(comparison, pair, shown)
    suggestRenames(comparison, pair)
    compareMustHold(comparison, subject, old.mustHold, fresh.mustHold)
    compareVisibleIf(comparison, subject, old.visibleIf, fresh.visibleIf)
    if (!sameJson(old.firstRecords?.records, fresh.firstRecords?.records)) {
      const site = { ...subject, old: old.firstRecords?.at ?? old.at, new: fresh.firstRecords?.at ?? fresh.at }
      changes.add('first-records-changed', site, `the first records of ${subject.words} have changed`)
    }
  }
}

/**
 * The change to report when a field loses each rule. One that only refuses requests is lifted, and one that clients
 * rely on is removed. The others decide whether a field is in a request or a reply, so they are compared there.
 */
const LOSS_OF: Readonly<Record<FieldRule, 'rule-lifted' | 'rule-removed' | 'on the wire'>> = {
  unique: 'rule-lifted',
  immutable: 'rule-lifted',
  'read-only': 'on the wire',
  'write-only': 'on the wire',
  'shown once': 'on the wire',
  expanded: 'on the wire',
  id: 'rule-removed',
  recomputed: 'rule-removed',
  derived: 'rule-removed',
  state: 'rule-removed',
  tenant: 'rule-removed',
  owner: 'rule-removed',
  cascade: 'rule-removed',
  detach: 'rule-removed',
  'webhook url': 'rule-removed',
  'webhook events': 'rule-removed',
  'webhook secret': 'rule-removed',
  login: 'rule-removed',
  password: 'rule-removed',
  token: 'rule-removed',
  'session token': 'rule-removed',
  expires: 'rule-removed',
  role: 'rule-removed',
}

function compareField(
  comparison: Comparison,
  [oldShape, shape]: readonly [Shape, Shape],
  [old, fresh]: readonly [Field, Field],
): void {
  const { changes } = comparison
  const subject = {
    part: 'resources',
    old: old.at,
    new: fresh.at,
    words: quoted(`${shape.name}.${fresh.name}`),
  } as const
  const hasTerms = old.unique !== undefined || fresh.unique !== undefined
  if (hasTerms) compareUniqueness(comparison, subject, oldShape, [old, fresh])
  const rulesOf = ({ rules }: Field): FieldRule[] => [...rules].filter((rule) => !hasTerms || rule !== 'unique')
  for (const rule of without(rulesOf(fresh), rulesOf(old)))
    if (LOSS_OF[rule] !== 'on the wire')
      changes.add('rule-added', subject, `${subject.words} now has the rule ${quoted(rule)}`)
  for (const rule of without(rulesOf(old), rulesOf(fresh))) {
    const loss = LOSS_OF[rule]
    if (loss !== 'on the wire') changes.add(loss, subject, `${subject.words} no longer has the rule ${quoted(rule)}`)
  }
  const [was, is] = [old, fresh].map(({ schema }) => innermost(schema).reference)
  if (is !== undefined && (was === undefined || comparison.names.shape(was) !== is)) {
    changes.add(
      'reference-changed',
      subject,
      `${subject.words} now refers to ${quoted(is)}${was ? ` (was ${quoted(was)})` : ''}`,
    )
  }
  if (was !== undefined && is === undefined)
    changes.add('reference-lifted', subject, `${subject.words} no longer refers to ${quoted(was)}`)
  const sets = cellOf(subject, 'Server sets')
  const [oldValue, newValue] = bothStated(comparison, sets, old.serverSets, fresh.serverSets) ?? []
  if (oldValue && newValue ? !isSameExpression(comparison, oldValue, newValue) : oldValue !== newValue) {
    const text = quotedNowAndWas(oldValue?.text, newValue?.text)
    changes.add('server-sets-changed', sets, `${sets.words} ${text}`)
  }
}

/** Compares two rules `unique`. One that names more fields, or heeds letter case, refuses less. */
function compareUniqueness(
  { changes, names }: Comparison,
  subject: Subject,
  oldShape: Shape,
  [old, fresh]: readonly [Field, Field],
): void {
  const [was, is] = [showUniqueness(old), showUniqueness(fresh)]
  const [oldOthers, newOthers] = [
    (old.unique?.with ?? []).map((name) => names.field(oldShape.name, name)),
    fresh.unique?.with ?? [],
  ]
  const caseChange = Number(fresh.unique?.inAnyCase ?? false) - Number(old.unique?.inAnyCase ?? false)
  const refusesMore =
    is !== undefined && (was === undefined || caseChange > 0 || without(oldOthers, newOthers).length > 0)
  const refusesLess = is === undefined || caseChange < 0 || without(newOthers, oldOthers).length > 0
  if (refusesMore || refusesLess)
    changes.add(
      refusesMore ? 'rule-added' : 'rule-lifted',
      subject,
      `the uniqueness of ${subject.words} ${quotedNowAndWas(was, is)}`,
    )
}

function compareUnseen(
  comparison: Comparison,
  [old, fresh]: readonly [Shape, Shape],
  shown: ReadonlySet<string>,
): void {
  const { changes } = comparison
  const { pairs, removed, added } = pairFields(comparison, [old, fresh])
  const site = { part: 'resources', old: old.at, new: fresh.at } as const
  // An OpenAPI schema of the shape's name shows all of it.
  const isUnseen = (shape: Shape, { name }: Field): boolean =>
    !shown.has(`${shape.name}.${name}`) && !shown.has(shape.name)
  const isVersioned = ({ name }: Field): boolean =>
    comparison.after.versioning.changes.some(({ shape, field }) => shape === fresh.name && field === name)
  const name = (field: Field): string => quoted(`${fresh.name}.${field.name}`)
  for (const field of removed.filter((one) => isUnseen(old, one) && !isVersioned(one))) {
    changes.add('unseen-field-changed', { ...site, old: field.at }, `${name(field)} is gone`)
  }
  for (const field of added.filter((one) => isUnseen(fresh, one) && !isVersioned(one))) {
    changes.add('unseen-field-changed', { ...site, new: field.at }, `${name(field)} is new`)
  }
  const walk = new SchemaWalk((trail, [, predicate]) => {
    // A shape within the field is compared separately.
    if (trail.field !== undefined && 'name' in trail.root && trail.root.name === fresh.name) {
      changes.add('unseen-field-changed', trail, `${subjectOf(trail)} ${predicate}`)
    }
  })
  for (const [was, is] of pairs.filter(([one]) => isUnseen(old, one))) {
    const trail = { ...site, direction: 'request', within: '', root: { name: fresh.name }, steps: [is.name] } as const
    walk.compare(
      { ...fieldSchema(old, was), default: was.default },
      { ...fieldSchema(fresh, is), default: is.default },
      trail,
    )
    if (was.required === is.required) continue
    changes.add(
      'unseen-field-changed',
      { ...site, old: was.at, new: is.at },
      `${name(is)} is now ${is.required ? 'required' : 'optional'}`,
    )
  }
}

/** Compares `Must hold` rules. They have no names, so they pair by expression, then by error, then by order. */
function compareMustHold(
  comparison: Comparison,
  shape: Subject,
  before: readonly OrOpen<Guard>[],
  after: readonly OrOpen<Guard>[],
): void {
  const twinOf = (old: OrOpen<Guard>): OrOpen<Guard> | undefined =>
    after.find((fresh) => !isOpen(old) && !isOpen(fresh) && isSameExpression(comparison, old.holds, fresh.holds))
  const { pairs, removed, added } = pairUp(
    before,
    after,
    (guard, isBefore) => (isBefore ? twinOf(guard) : guard),
    (guard) => (isOpen(guard) ? guard : (guard.otherwise ?? 'invalid')),
  )
  const subject = cellOf(shape, 'a Must hold')
  for (const old of removed) compareGuards(comparison, subject, [old, undefined], 'invalid')
  for (const fresh of added) compareGuards(comparison, subject, [undefined, fresh], 'invalid')
  for (const pair of pairs) compareGuards(comparison, subject, pair, 'invalid')
}

/** Compares the rows of `Visible if`. They pair by expression, and then by order. */
function compareVisibleIf(
  comparison: Comparison,
  shape: Subject,
  before: Shape['visibleIf'],
  after: Shape['visibleIf'],
): void {
  const twinOf = (old: OrOpen<Expression>): OrOpen<Expression> | undefined =>
    after.find((fresh) => !isOpen(old) && !isOpen(fresh) && isSameExpression(comparison, old, fresh))
  const { pairs, removed, added } = pairUp(
    before,
    after,
    (row, isBefore) => (isBefore ? twinOf(row) : row),
    () => 'any row',
  )
  const subject = cellOf(shape, 'a Visible if')
  for (const old of removed) compareCondition(comparison, subject, old, undefined)
  for (const fresh of added) compareCondition(comparison, subject, undefined, fresh)
  for (const [old, fresh] of pairs) compareCondition(comparison, subject, old, fresh)
}
