import { type MutableObject, own, type Scalar, stringifyJson } from '../base/json.js'
import type { Assignment, Expression } from '../model/expression.js'
import { ifStated } from '../model/open.js'
import type { Field, Shape } from '../model/resources.js'
import { type Drafting, type Subject, subjectOf } from './context.js'
import { assign, evaluate } from './evaluate.js'
import { editShapes, fieldsHolding } from './nesting.js'

/** Each field counts for itself, so that two sequences in one resource both run 1, 2, 3… */
export const counterName = (shape: string, field: string, key: Scalar | undefined): string =>
  stringifyJson([shape, field, key ?? null])

async function setField(
  context: Drafting,
  subject: Subject,
  record: MutableObject,
  field: Field,
  expression: Expression,
): Promise<void> {
  const { draft, store } = context
  const value = await evaluate(context, expression, subject, async (key) => {
    const counter = counterName(subject.shape.name, field.name, key)
    if (record !== draft.record) return store.next(counter)
    draft.numbers ??= new Map()
    const number = draft.numbers.get(counter) ?? (await store.next(counter))
    draft.numbers.set(counter, number)
    return number
  })
  assign(record, field, value, expression)
}

export async function applySets(context: Drafting, sets: readonly Assignment[]): Promise<void> {
  const { draft } = context
  for (const { field, value } of sets) {
    await setField(context, subjectOf(draft), draft.record, draft.resource.fields.get(field) as Field, value)
  }
}

const holdingServerSets = fieldsHolding(({ serverSets }) => serverSets !== undefined)

/** Computes what the server sets in the shapes inside a record: once in each new object, or at every write. */
async function computeNested(context: Drafting, shape: Shape, record: MutableObject): Promise<void> {
  for (const holder of holdingServerSets(context.contract, shape)) {
    await editShapes(context.contract, record, holder, async (inner, object) => {
      await computeNested(context, inner, object)
      for (const field of inner.fields.values()) {
        const expression = ifStated(field.serverSets)
        const due = own(object, field.name) === undefined || field.rules.has('recomputed') || field.rules.has('derived')
        if (expression && due) await setField(context, { shape: inner, self: object }, object, field, expression)
      }
    })
  }
}

/** Runs `Server sets`, top to bottom, for the stored fields that `isDue` picks. */
export async function compute(context: Drafting, isDue: (field: Field) => boolean): Promise<void> {
  const { resource, record } = context.draft
  if (holdingServerSets(context.contract, resource).length > 0) await computeNested(context, resource, record)
  for (const field of resource.fields.values()) {
    const expression = ifStated(field.serverSets)
    if (expression && !field.rules.has('derived') && isDue(field)) {
      await setField(context, subjectOf(context.draft), record, field, expression)
    }
  }
}

export const recompute = (context: Drafting): Promise<void> => compute(context, ({ rules }) => rules.has('recomputed'))

/** For a value that a data file gave: makes sure that the field's sequence, if it has one, goes on after it. */
export async function raiseCounter(context: Drafting, field: Field): Promise<void> {
  const { draft, store } = context
  const expression = ifStated(field.serverSets)
  if (!expression || !/\bsequence\s*\(/.test(expression.text)) return
  // The number may be part of a longer text, such as INV-0042.
  const number = Number(/(\d{1,15})\D*$/.exec(String(own(draft.record, field.name)))?.[1] ?? 0)
  await evaluate(context, expression, subjectOf(draft), async (key) => {
    await store.raise(counterName(draft.resource.name, field.name, key), number)
    return number
  })
}
