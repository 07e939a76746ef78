import type { JsonObject } from '../base/json.js'
import { Random } from '../base/random.js'
import type { Contract } from '../model/contract.js'
import type { Expression } from '../model/expression.js'
import { ExpressionFailed } from './failed.js'
import type { Host } from './program.js'
import { programFor } from './programs.js'
import { parseTime } from './values/time.js'

const refuse = (): never => {
  throw new Error('"After" can read only its own record')
}

/** The host of an `After`, which the checks keep from asking it anything. So its value never has to be waited for. */
const NO_HOST: Host = { now: 0, random: Random.seeded('After'), records: refuse, get: refuse, sequence: refuse }

/**
 * The time that an `After` gives for a record, in milliseconds. There is none if it gives null or fails, as
 * `self.due_at + duration('1h')` does without a `due_at`.
 */
export function dueTime(contract: Contract, after: Expression, self: JsonObject): number | undefined {
  try {
    const time = programFor(contract, after).evaluate({ self }, NO_HOST)
    return typeof time === 'string' ? parseTime(time) : undefined
  } catch (error) {
    if (error instanceof ExpressionFailed) return undefined
    throw error
  }
}
