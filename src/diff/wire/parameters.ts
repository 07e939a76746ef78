import { keyOf, type WireParameter } from '../../emit/describe/described.js'
import { plainOf } from '../../emit/plain-schema.js'
import { variantsOf } from '../../schema/flatten.js'
import { pairUp } from '../pairing.js'
import { compareSchemas, showParameter, siteOf, type Wire } from './site.js'
import { type Sent, spreadAlike } from './spread.js'
import { showStyle } from './styles.js'
import { impliedType } from './values.js'

/** Compares an endpoint's parameters. One that a setting implies on each side that has it is left to that setting. */
export function compareParameters(
  wire: Wire,
  before: readonly WireParameter[],
  after: readonly WireParameter[],
  paths: readonly [string, string],
): void {
  const { changes } = wire
  const place = (parameter: WireParameter, isBefore: boolean): string | number => {
    if (parameter.in !== 'path') return keyOf(parameter)
    return paths[isBefore ? 0 : 1].match(/\{[^}]*\}/g)?.indexOf(`{${parameter.name}}`) ?? -1
  }
  const { pairs, removed, added } = pairUp(...spreadAlike(before, after), place, ({ unnamed }) => unnamed)
  const isWritten = (parameter: WireParameter): boolean => !parameter.implied && parameter.in !== 'path'
  for (const old of removed.filter(isWritten))
    changes.add('parameter-removed', siteOf(wire, old), `${showParameter(old)} is gone`)
  for (const fresh of added.filter(isWritten)) {
    const text = `${showParameter(fresh)} is new${fresh.required ? ', and required' : ''}`
    changes.add(fresh.required ? 'required-parameter-added' : 'parameter-added', siteOf(wire, undefined, fresh), text)
  }
  for (const [old, fresh] of pairs) if (!old.implied || !fresh.implied) compareParameter(wire, old, fresh)
}

function compareParameter(wire: Wire, old: Sent, fresh: Sent): void {
  const { changes } = wire
  const [site, words] = [siteOf(wire, old, fresh), showParameter(fresh)]
  if (old.required !== fresh.required) {
    const now = fresh.required ? 'required' : 'optional'
    changes.add(`parameter-became-${now}`, site, `${words} is now ${now}`)
  } else if (fresh.neededWithOthers && !old.neededWithOthers && !old.required) {
    changes.add('parameter-became-required', site, `${words} is now required with the other members of its object`)
  }
  if (fresh.deprecated && !old.deprecated) changes.add('request-deprecated', site, `${words} is now deprecated`)
  if (old.allowEmptyValue && !fresh.allowEmptyValue)
    changes.add('request-constraint-added', site, `${words} can no longer be empty`)
  // One value is written just as a list of one is.
  const list = plainOf(fresh.schema)
  const becameList =
    impliedType(list) === 'array' &&
    !variantsOf(old.schema).some((one) => impliedType(one) === 'array' || impliedType(one) === 'object') &&
    (list.minItems ?? 0) <= 1 &&
    fresh.style !== 'deepObject' &&
    fresh.mediaType === undefined
  if (becameList) changes.add('request-type-widened', site, `${words} now takes several values`)
  // What counts is how the old values are written.
  const [was, is] = [showStyle(old, old.schema), showStyle(fresh, old.schema)]
  if (was !== is) changes.add('parameter-style-changed', site, `${words} is now written as ${is} (was ${was})`)
  const medium = fresh.mediaType === undefined ? 'text' : undefined
  compareSchemas({ ...wire, medium }, words, old, { at: fresh.at, schema: becameList ? list.items : fresh.schema })
}
