import type { Contract } from '../model/contract.js'
import type { Change } from './changes.js'
import { comparisonOf } from './comparison.js'
import { compareAuthentication } from './parts/authentication.js'
import { compareEffects } from './parts/effects.js'
import { compareEndpoints } from './parts/endpoints.js'
import { compareErrors } from './parts/errors.js'
import { compareEvents } from './parts/events.js'
import { compareLimits } from './parts/limits.js'
import { compareParts } from './parts/parts.js'
import { compareResources } from './parts/resources.js'
import { compareStates } from './parts/states.js'
import { compareVersioning } from './parts/versioning.js'
import { compareWire } from './wire/wire.js'

/** Every change from one contract to the next. Bodies and parameters are compared on the wire, behaviour in the model. */
export function diff(before: Contract, after: Contract, now: number = Date.now()): Change[] {
  const comparison = comparisonOf(before, after, now)
  compareParts(comparison)
  const shown = compareWire(comparison)
  compareResources(comparison, shown)
  compareStates(comparison)
  compareEndpoints(comparison)
  compareEffects(comparison)
  compareAuthentication(comparison)
  compareEvents(comparison)
  compareErrors(comparison)
  compareLimits(comparison)
  compareVersioning(comparison)
  return comparison.changes.list()
}
