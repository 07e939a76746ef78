import type { Contract } from '../../model/contract.js'
import type { Report } from '../diagnostics/report.js'
import type { Tables } from '../tables/tables.js'
import { checkAccountEndpoints } from './account-endpoints.js'
import { checkAccounts } from './accounts.js'
import { checkEffects, checkMoveHandlers } from './effects.js'
import { checkEmbeds } from './embeds.js'
import { checkEndpoints } from './endpoints.js'
import { checkSubscriptions } from './events.js'
import { checkFields } from './fields.js'
import { checkFiles } from './files.js'
import { checkFilling } from './filling.js'
import { checkFirstRecords } from './first-records.js'
import { checkMachines } from './machines.js'
import { listOpenPoints } from './open-points.js'
import { checkPaths } from './paths.js'
import { checkStoredData } from './stored-data.js'
import { checkUniqueness } from './uniqueness.js'
import { checkUse } from './unused.js'

/** Checks what no single row shows, and lists what the contract leaves open. */
export function checkContract(report: Report, contract: Contract, tables: Tables): void {
  // Checks for something missing or unused need every row, so they run only if all rows were read without error.
  const whole = report.errors === 0
  checkFields(report, contract, whole)
  checkStoredData(report, contract)
  checkUniqueness(report, contract)
  checkEmbeds(report, contract)
  checkFiles(report, contract)
  checkMachines(report, contract, whole)
  checkPaths(report, contract)
  checkEndpoints(report, contract, whole)
  if (whole) {
    checkAccounts(report, contract)
    checkAccountEndpoints(report, contract)
    checkFirstRecords(report, contract)
    checkFilling(report, contract)
    checkEffects(report, contract)
    checkMoveHandlers(report, contract)
    checkSubscriptions(report, contract)
    checkUse(report, contract)
  }
  listOpenPoints(report, contract, tables)
}
