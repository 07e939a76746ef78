import { plainName, wordsOf } from '../../base/words.js'
import { type Cell, code } from '../../emit/tables/cell.js'
import { effectOf } from '../../infer/effects.js'
import { isIdentifier, member, quoted } from '../../infer/names.js'
import { nowFor } from '../../infer/timestamps.js'
import { type FieldFacts, planOf } from '../fields/facts.js'
import { recordOf, schemaOf, typeOfField } from '../fields/schema.js'
import { verbOf } from '../resources/uses.js'
import type { Endpoint, Resource, Service } from '../service.js'
import { actionInput, targetOf } from './action-inputs.js'

type Sets = (readonly [field: string, expression: string])[]

export const assignments = (sets: Sets): Cell | undefined =>
  sets.length === 0 ? undefined : code([...new Map(sets)].map(([field, value]) => `${field} = ${value}`).join('; '))

/** Notes that only a move or an action gives these fields their values. */
function setLater({ fields }: Resource, sets: Sets): Sets {
  for (const [name, value] of sets) {
    const facts = fields.get(name)
    if (facts && /now/.test(value))
      Object.assign(facts, { readOnly: true, isSetLater: true, least: undefined, most: undefined })
    else if (facts) facts.isSetLater = true
  }
  return sets
}

/** The assignments that set the time named after a state, such as `paid_at`. */
export function timesOf(resource: Resource, state: string): Sets {
  const isSaid = ({ format, about, readOnly, nullable }: FieldFacts): boolean =>
    format === 'date-time' &&
    (readOnly ?? nullable ?? false) &&
    new RegExp(
      `\\b(?:when|once|on|until)\\b[^.;]*\\b(?:becomes|reaches|enters|is|was) ${wordsOf(state).join('.')}\\b`,
      'i',
    ).test(about)
  const named = [...resource.fields.values()].filter(
    ({ name }) =>
      new RegExp(`^(?:date)?${plainName(state).replace(/l?led$/, 'l+ed')}(?:at|on|date|time)?$`).test(
        plainName(name),
      ) && plainName(name) !== plainName(state),
  )
  return setLater(
    resource,
    (named.length > 0 ? named : [...resource.fields.values()].filter(isSaid)).flatMap((facts): Sets => {
      const now = nowFor(schemaOf({ ...facts, type: facts.type ?? 'string' }))
      return now && isIdentifier(facts.name) ? [[facts.name, now]] : []
    }),
  )
}

const SET_BY = /\b(?:set|stamped|filled in|recorded|written) (?:by|on|at) (?:the )?\/?([\w-]+)/i

/** The assignments for the times whose descriptions name this action: "set on finish". */
function stamped(action: Endpoint): Sets {
  return [...action.resource.fields.values()].flatMap((facts): Sets => {
    const isOwn =
      facts.format === 'date-time' && plainName(SET_BY.exec(facts.about)?.[1] ?? '') === verbOf(action).join('')
    return isOwn && isIdentifier(facts.name) ? [[facts.name, 'now']] : []
  })
}

const CLEARS =
  /\b(?:clears|unsets|resets) (?:the |its )?(\w+)|\b(\w+) (?:is cleared|(?:goes back to|is (?:re)?set(?: back)? to|becomes) null)|\bsets (\w+)(?: back)? to null/i

/** The assignments for the fields that an action's sentences say it empties. */
function cleared({ route, resource }: Endpoint): Sets {
  return route.sentences.flatMap(({ plain }): Sets => {
    const facts = resource.fields.get(CLEARS.exec(plain)?.slice(1).find(Boolean) ?? '')
    if (!facts || facts.required || facts.fallback != null || !isIdentifier(facts.name)) return []
    facts.nullable = true
    return [[facts.name, 'null']]
  })
}

/** What an action sets: the flag or time that is named after it, the value in its path, and what its request gives. */
export function setsOfAction(service: Service, action: Endpoint): Sets {
  const { resource, steps } = action
  const { sets } = effectOf(
    { segments: [verbOf(action).join('_')] },
    { record: recordOf(resource.fields), noun: action.noun },
  )
  const [field = '', value] = steps
  const inPath: Sets =
    value !== undefined &&
    resource.fields.has(field) &&
    !planOf(resource.fields.get(field) as FieldFacts).rules.has('state')
      ? [[field, quoted(value)]]
      : []
  const sent = [...actionInput(service, action).values()].flatMap((facts): Sets => {
    const target = targetOf(action, facts)
    const fits =
      target &&
      isIdentifier(target.name) &&
      (typeOfField(target) ?? typeOfField(facts)) === (typeOfField(facts) ?? typeOfField(target))
    const given = member('input', facts.name)
    return target && fits
      ? [[target.name, facts.required ? given : `${given} != null ? ${given} : self.${target.name}`]]
      : []
  })
  return setLater(resource, [...sets, ...inPath, ...stamped(action), ...cleared(action), ...sent])
}
