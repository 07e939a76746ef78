import type { Contract } from '../../model/contract.js'
import { PARTS } from '../../model/parts.js'
import type { Report } from '../diagnostics/report.js'
import type { Tables } from '../tables/tables.js'

/** Checks what no single row shows. */
export function checkContract(report: Report, contract: Contract, _: Tables): void {
  for (const { name } of PARTS) {
    const { state, at } = contract.parts[name]
    if (state === 'open' || state === 'unread') report.open(name, 'The whole part is open.', 'Write its table.', at)
  }
}
