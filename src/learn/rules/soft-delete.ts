import { entriesIn, fieldRule, type OperationDraft, operationRule, type Rule, together } from '../draft.js'
import type { Resource, Use } from '../history/model.js'
import { keyOf } from '../traffic/observation.js'

const FLAG = 'in_trash'

/** A delete that an action can undo. It only hides the record, from all routes but that action's. */
export function softDeleteRules({ name, records, uses }: Resource): Rule[] {
  const absences = records.flatMap((record) => record.absences)
  if (absences.length === 0) return []
  const operationOf = ({ route, action }: Use): OperationDraft => {
    if (absences.some(([, restored]) => restored.route === route)) return { sets: { [FLAG]: 'false' } }
    if (action === 'create' || action === 'put') return {}
    const selects = [`!self.${FLAG}`]
    return action === 'delete' ? { does: `update ${name}`, selects, sets: { [FLAG]: 'true' } } : { selects }
  }
  const { adds, at } = fieldRule(name, FLAG, { type: 'boolean', default: false, rules: ['read-only', 'write-only'] })
  return [
    {
      adds: together(adds, ...uses.map((use) => operationRule(keyOf(use.route), operationOf(use)).adds)),
      at,
      says: 'A record that was deleted was brought back, so a delete only hides it.',
      entries: entriesIn(absences.flat()),
    },
  ]
}
