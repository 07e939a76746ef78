import { groupBy } from '../../base/group-by.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isRead } from '../exchange/message.js'
import type { Verdict } from '../exchange/verdict.js'
import type { CheckResult } from '../report.js'

/** Fewer findings than this are not yet a habit. */
const FEWEST_CASES = 3

/**
 * The name of the habit that a departure may be a case of, such as ignoring bad query values. A service that has one
 * shows it at many operations, and mends it in one place.
 */
export function habitOf({ check, departure, habit, subject }: Verdict, endpoint: Endpoint): string | undefined {
  if (!departure || habit !== undefined) return habit
  const status = /^\d{3}/.exec(departure.actual)?.[0]
  switch (check) {
    case 'invalid_parameter_accepted':
      return 'parameters that break their rules'
    case 'credential_ignored':
      return isRead(endpoint) ? 'reads' : 'writes'
    case 'wrong_status':
    case 'undeclared_error':
      return `replies with the status ${status}`
    case 'wrong_media_type':
      return status === undefined ? `replies as ${departure.actual.split(';')[0]}` : 'replies that are no JSON'
    // An outage meets every operation that is asked meanwhile.
    case 'server_error':
      return status === undefined || Number(status) >= 502 ? 'a service that is unavailable' : undefined
    case 'wrong_header':
      return `the header ${subject.split(' ')[0]}`
    default:
      return undefined
  }
}

/** Makes one finding of each habit that has enough cases. It shows the first of them, and has all in `cases`. */
export function foldHabits(results: readonly CheckResult[]): CheckResult[] {
  const keyOf = ({ name, habit, outcome }: CheckResult): string => `${name} ${outcome} ${habit}`
  const groups = groupBy(results, keyOf)
  return results.flatMap((result) => {
    const cases = groups.get(keyOf(result)) ?? [result]
    if (result.habit === undefined || cases.length < FEWEST_CASES) return [result]
    const endpoints = [...new Set(cases.flatMap((one) => one.endpoints))]
    return result === cases[0] ? [{ ...result, subject: result.habit, endpoints, cases }] : []
  })
}
