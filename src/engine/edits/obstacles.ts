import { groupBy } from '../../base/group-by.js'
import { resourcesOf } from '../../model/contract.js'
import { type Field, isResource, type Resource, type Shape } from '../../model/resources.js'
import { barToFill, rulesAsking } from '../../model/stored-rules.js'
import type { EditPlan } from './plan.js'

/** Why records cannot follow their resource. `heir` is what a dropped one is probably called now. */
export type HomeObstacle =
  | { readonly kind: 'resource-dropped'; readonly name: string; readonly heir: string | undefined }
  | { readonly kind: 'resources-merged'; readonly name: string; readonly sources: readonly string[] }

/** Each reason for which stored records can keep a contract from starting. `serve` meets them, and `diff` foresees them. */
export type Obstacle =
  | HomeObstacle
  | { readonly kind: 'key-changed' | 'rule-broken' | 'formula-fails' }
  | {
      readonly kind: 'value-missing' | 'value-unfit' | 'reference-broken' | 'value-repeated'
      readonly shape: Shape
      readonly field: Field
    }

/** The resources whose records have nowhere to go. `stored` has those with records, and the members that these have. */
export function homeObstacles(plan: EditPlan, stored: ReadonlyMap<string, readonly string[]>): HomeObstacle[] {
  const { contract, shapes } = plan
  const homes = groupBy([...stored.keys()], (name) => shapes.nameOf(name))
  const vacant = resourcesOf(contract).filter(({ name }) => !homes.has(name))
  return [...homes].flatMap(([name, sources]): HomeObstacle[] => {
    const home = contract.shapes.get(name)
    if (home && isResource(home)) return sources.length > 1 ? [{ kind: 'resources-merged', name, sources }] : []
    return sources.map((it) => ({ kind: 'resource-dropped', name: it, heir: likeliest(vacant, stored.get(it) ?? []) }))
  })
}

/** The resource that has the most of these members as fields, if that is more than half. */
function likeliest(resources: readonly Resource[], members: readonly string[]): string | undefined {
  const shared = ({ fields }: Resource): number => members.filter((name) => fields.has(name)).length
  const [best] = resources.toSorted((a, b) => shared(b) - shared(a))
  return best && 2 * shared(best) > members.length ? best.name : undefined
}

const BY_DUMP = 'A record stays under its id, tenant and owner: put them back as they were, or edit a dump.'
const MEND = 'the records under the earlier contract first'

/** What to write or do to get past an obstacle. */
export function nextStep(plan: EditPlan, obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'resource-dropped': {
      const { name, heir } = obstacle
      const rename =
        heir === undefined ? 'If it has a new name, give that resource' : `If it is now called ${heir}, give ${heir}`
      return `${rename} the table "Renamed from" with the row ${name}. To drop ${name}, delete ${MEND}.`
    }
    case 'resources-merged':
      return `Records move only to a resource that has none. For all but one of these, delete ${MEND}.`
    case 'key-changed':
      return BY_DUMP
    case 'rule-broken':
      return `Let the "Must hold" admit the stored records, or mend ${MEND}.`
    case 'formula-fails':
      return 'Make the expression give an allowed value for every stored record.'
    case 'value-repeated':
      return plan.dueFills.has(obstacle.field) || obstacle.field.default !== undefined
        ? `Let a "Fill" give each record its own ${obstacle.field.name}, as uuid() and sequence() do, or mend ${MEND}.`
        : `Make the values of ${obstacle.field.name} differ: mend ${MEND}.`
    case 'value-missing':
    case 'value-unfit':
    case 'reference-broken':
      return stepToValue(plan, obstacle.shape, obstacle.field, obstacle.kind === 'value-missing')
  }
}

function stepToValue({ dueFills }: EditPlan, shape: Shape, field: Field, isMissing: boolean): string {
  const name = `${shape.name}.${field.name}`
  if (rulesAsking(field, 'a key').length > 0) return BY_DUMP
  if (barToFill(field)) return `Let ${name} allow the stored values, or mend ${MEND}.`
  if (dueFills.has(field)) return `Make the "Fill" of ${name} give an allowed value for every stored record.`
  if (field.fill) return `The "Fill" of ${name} has run already, and replaces no more values. Write another one.`
  return isMissing
    ? `Give ${name} a "Fill": an expression for its value in the stored records. If it only has a new name, write "renamed from" in part 9.`
    : `Give ${name} a "Fill": an expression for the value that replaces ${/^\w+$/.test(field.name) ? `old.${field.name}` : 'the stored one'} where that is no longer allowed.`
}
