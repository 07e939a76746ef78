import { homeObstacles, nextStep } from '../../engine/edits/obstacles.js'
import { agreementAfter, type EditPlan, planEdit } from '../../engine/edits/plan.js'
import { resourcesOf } from '../../model/contract.js'
import { FIELD_RULES } from '../../model/field-rules.js'
import { fieldWith, isResource, type Resource } from '../../model/resources.js'
import { STORED_RULES } from '../../model/stored-rules.js'
import type { Site } from '../changes.js'
import type { Comparison } from '../comparison.js'
import { listed, quoted, quotedNowAndWas } from '../wording.js'
import { type Prospect, prospectsOf } from './new-values.js'
import { unprovenRules } from './rules.js'
import { slotsOf } from './slots.js'
import { type Warning, warningsAbout } from './values.js'

type Pair = readonly [old: Resource, fresh: Resource]

/**
 * Reports what may keep `serve` from starting on a store that the old contract has filled. It works on the plan that
 * `serve` would make for such a store.
 */
export function compareStored(comparison: Comparison): void {
  const { before, after, changes } = comparison
  const resources = resourcesOf(before)
  if (resources.length === 0) return
  const plan = planEdit(after, 'new', agreementAfter(planEdit(before, 'old', undefined), []))
  const warn = ([obstacle, text]: Warning, site: Omit<Site, 'part'>): void =>
    changes.add(`stored-${obstacle.kind}`, { part: 'resources', ...site, hint: nextStep(plan, obstacle) }, text)

  for (const obstacle of homeObstacles(
    plan,
    new Map(resources.map(({ name, fields }) => [name, [...fields.keys()]])),
  )) {
    const { name } = obstacle
    const text =
      obstacle.kind === 'resource-dropped'
        ? `stored records of ${quoted(name)} would have no resource`
        : `stored records of ${listed(obstacle.sources.map(quoted))} would all be of ${quoted(name)}`
    warn([obstacle, text], {
      old: before.shapes.get(name)?.at,
      new: after.shapes.get(name)?.at ?? after.parts.resources.at,
    })
  }
  const pairs = resources.flatMap((old): Pair[] => {
    const fresh = after.shapes.get(plan.shapes.nameOf(old.name))
    return fresh && isResource(fresh) ? [[old, fresh]] : []
  })
  const { prospects, changed } = prospectsOf(
    comparison,
    plan,
    pairs.flatMap((pair) => slotsOf(before, plan, pair)),
  )
  for (const prospect of prospects) {
    const { shape, oldShape, old, field } = prospect
    const site = { old: old?.at ?? oldShape.at, new: field.at }
    for (const warning of warningsAbout(plan, prospect)) warn(warning, site)
    if (!field.fill || !plan.dueFills.has(field)) continue
    const which = prospect.unfit.length > 0 || prospect.mayLeadNowhere ? 'no allowed value' : 'no value'
    const text = `stored records with ${which} for ${quoted(`${shape.name}.${field.name}`)} get ${quoted(field.fill.text)}`
    changes.add('stored-values-filled', { part: 'resources', ...site }, text)
  }
  for (const pair of pairs) {
    const [old, fresh] = pair
    for (const text of changedKeys(plan, pair, prospects))
      warn([{ kind: 'key-changed' }, text], { old: old.at, new: fresh.at })
    for (const { holds } of unprovenRules(comparison, pair, prospects, changed)) {
      const text = `stored records of ${quoted(fresh.name)} may break ${quoted(holds.text)}`
      warn([{ kind: 'rule-broken' }, text], { old: old.at, new: holds.at })
    }
  }
}

const KEYS = FIELD_RULES.filter((rule) => STORED_RULES[rule].asks === 'a key')

/** A sentence for each key that another field holds now. */
function changedKeys({ renaming }: EditPlan, [old, fresh]: Pair, prospects: readonly Prospect[]): string[] {
  return KEYS.flatMap((rule) => {
    const [was, is] = [fieldWith(old, rule), fieldWith(fresh, rule)]
    if ((was && renaming.nameOf(fresh.name, was.name)) === is?.name) return []
    // Records that had no tenant or owner still have none.
    if (!was && !prospects.some(({ field, schema }) => field === is && schema)) return []
    return [
      `stored records of ${quoted(fresh.name)} are kept under their ${rule}, whose field ${quotedNowAndWas(was?.name, is?.name)}`,
    ]
  })
}
