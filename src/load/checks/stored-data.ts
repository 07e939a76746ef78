import type { Contract } from '../../model/contract.js'
import type { Shape } from '../../model/resources.js'
import { barToFill } from '../../model/stored-rules.js'
import type { Report } from '../diagnostics/report.js'

/** Checks the cells that change stored data: `Fill` and `Renamed from`. */
export function checkStoredData(report: Report, { shapes }: Contract): void {
  const heirs = new Map<string, string>()
  for (const shape of shapes.values()) {
    checkFills(report, shape)
    for (const { name, at } of shape.formerNames ?? []) {
      const heir = heirs.get(name)
      heirs.set(name, shape.name)
      if (shapes.has(name)) {
        report.add(
          'duplicate',
          at,
          `${shape.name} is renamed from ${name}, but the contract still has ${name}.`,
          'To use the name again, run the rename first, and then take this row out.',
        )
      } else if (heir !== undefined) {
        report.add('duplicate', at, `${heir} is renamed from ${name} already.`, 'Keep one: records go to one resource.')
      }
    }
  }
}

function checkFills(report: Report, { name, fields }: Shape): void {
  for (const field of fields.values()) {
    const bar = field.fill && barToFill(field)
    if (!field.fill || !bar) continue
    const message = `${name}.${field.name} cannot have both "${bar.rule}" and "Fill".`
    report.add('conflicting-rules', field.fill.at, message, `${bar.whyNot} Clear the Fill.`)
  }
}
