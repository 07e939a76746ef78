import { entriesOf, isList, isObject, isScalar, own } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { mayExpand } from '../../model/expansion.js'
import type { Resource } from '../../model/resources.js'
import { showValue, type Verdict, verdictIf, verdictOn } from '../exchange/verdict.js'
import { expandedTarget } from './expanded.js'
import type { Forecast } from './forecast.js'
import { claimOfRow, hidingOf } from './hiding.js'
import { judgeValues, type RecordAppearance } from './judge-values.js'
import { existsFor, idOf, type Records } from './ledger.js'
import { fromVersion } from './translate.js'
import { objectOf } from './values.js'

/**
 * Judges the references of a record as a reply shows them: as records just where that is due, and those with the values
 * that the ledger has. Only plain values are compared, and only those shown, since a caller may see part of a record.
 */
export async function judgeExpanded(
  forecast: Forecast,
  endpoint: Endpoint,
  resource: Resource,
  { value, shape = resource, version }: RecordAppearance,
  ledger: Records,
): Promise<Verdict[]> {
  const { contract, caller } = forecast.situation
  if (!mayExpand(contract, shape)) return []
  const seen = fromVersion(contract, shape, value, version)
  const asked = endpoint.parameters.flatMap(({ kind, name }) =>
    kind === 'expand' ? String(own(forecast.params, name) ?? '').split(/[,.]/) : [],
  )
  const verdicts: Verdict[] = []
  for (const field of shape.fields.values()) {
    const target = expandedTarget(contract, field)
    const held = own(seen, field.name) ?? null
    if (!target) continue
    const claim = { check: 'wrong_expansion', subject: `${shape.name}.${field.name}`, at: field.at } as const
    const isDue = field.rules.has('expanded') || asked[0] === field.name
    for (const item of (isList(held) ? held : [held]).filter((one) => one !== null)) {
      if (isDue || !asked.includes(field.name))
        verdicts.push(
          verdictIf(claim, isObject(item) === isDue, `${field.name} as ${isDue ? 'records' : 'ids'}`, showValue(item)),
        )
      const members = entriesOf(fromVersion(contract, target, item, version))
      const plain = objectOf(members.filter(([, member]) => isScalar(member)))
      const entry = ledger
        .of(target.name)
        .findLast((one) => idOf(one) === own(plain, target.id.name) && existsFor(one, caller))
      if (entry?.lifecycle !== 'live') continue
      const hiding = await hidingOf(forecast.evaluator, entry, ledger)
      if (typeof hiding === 'object' && isObject(item))
        verdicts.push(
          verdictIf(
            claimOfRow(target, hiding),
            members.length <= 1,
            `only the id of the ${target.name}`,
            showValue(item),
          ),
        )
      const compared = await judgeValues(
        forecast,
        entry,
        { value: plain, shape: undefined, version: undefined },
        ledger,
      )
      verdicts.push(verdictOn(claim, compared.verdicts.find(({ departure }) => departure)?.departure))
    }
  }
  return verdicts
}
