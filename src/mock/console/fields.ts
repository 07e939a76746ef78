import { isStatedTransition } from '../../model/openness.js'
import { type Field, isHidden, type Resource } from '../../model/resources.js'
import { showRules } from '../../model/uniqueness.js'
import { flatten } from '../../schema/flatten.js'
import type { MockDefinition } from '../definition.js'
import { showType } from './facts.js'
import { isInPath, targetOf } from './links.js'
import { withoutHtml } from './prose.js'
import type { ShownField } from './protocol.js'

export const shownFields = (definition: MockDefinition, resource: Resource): ShownField[] =>
  [...resource.fields.values()].map((field) => shownField(definition, resource, field))

function shownField(definition: MockDefinition, resource: Resource, field: Field): ShownField {
  const { contract } = definition
  const { name, schema, required, serverSets, fill, description } = field
  const { type, enum: allowed } = flatten(schema)
  const target = targetOf(contract, resource, field)
  return {
    name,
    type: target
      ? `${target.resource.name} ${target.key === target.resource.id ? 'id' : target.key.name}`
      : showType(schema),
    file: schema.file,
    entry: type === 'string' ? 'text' : type === 'integer' || type === 'number' ? 'number' : 'JSON',
    choices: allowed?.filter((value) => value !== null) ?? (type === 'boolean' ? [true, false] : undefined),
    isLink: target !== undefined,
    // An inferred resource hides the fields that only its paths give, but they are its address and no secret.
    isSecret: isHidden(field) && !(resource.policies.paths === 'trusted' && isInPath(contract, resource, field)),
    freeStates: field.rules.has('state') ? freeStatesOf(definition, resource) : undefined,
    required,
    rules: showRules(field),
    serverSets: serverSets !== undefined,
    fill: fill?.text,
    description: description && withoutHtml(description),
  }
}

/**
 * The states that the console may give a record with no move. Those are all of them if the moves are only inferred, or
 * none creates a record. Otherwise they are the states that no move leads to.
 */
export function freeStatesOf({ contract, stated }: MockDefinition, { name }: Resource): readonly string[] {
  const { states = [], transitions = [] } = contract.machines.get(name) ?? {}
  const rows = transitions.filter(isStatedTransition)
  if (!stated.contract.machines.has(name) || !rows.some(({ move }) => move === 'create')) return states
  return states.filter((state) => !rows.some(({ to }) => to === state))
}
