import { isObject } from '../../base/json.js'
import { memo } from '../../base/memo.js'
import { nounOf, plainName, wordsOf } from '../../base/words.js'
import { type Cell, code } from '../../emit/tables/cell.js'
import { effectOf } from '../../infer/effects.js'
import { isIdentifier, member, quoted } from '../../infer/names.js'
import { nowFor } from '../../infer/timestamps.js'
import { addFacts, type FieldFacts, type Fields, planOf } from '../fields/facts.js'
import { fieldsInProse } from '../fields/prose.js'
import { recordOf, schemaOf, typeOfField } from '../fields/schema.js'
import { fieldsShown } from '../fields/shown.js'
import { inputsOf } from '../resources/inputs.js'
import { objectAt, recordPath } from '../resources/places.js'
import { verbOf } from '../resources/uses.js'
import { requestOf } from '../routes/route.js'
import type { Endpoint, Resource, Service } from '../service.js'
import { isGeneric } from '../states/moves.js'

type Sets = (readonly [field: string, expression: string])[]

export const assignments = (sets: Sets): Cell | undefined =>
  sets.length === 0 ? undefined : code([...new Map(sets)].map(([field, value]) => `${field} = ${value}`).join('; '))

const inputs = memo((service: Service) =>
  memo((action: Endpoint): Fields => {
    const { route, resource } = action
    const fields: Fields = new Map()
    const verb = nounOf(verbOf(action).join(' '))
    const declared = service.others.find(
      ({ words }) => /^(?:request|input|body|params)$/.test(words.at(-1) ?? '') && words.join('').includes(verb),
    )
    for (const facts of [...inputsOf(service.document)(route).body.values(), ...(declared?.fields.values() ?? [])])
      addFacts(fields, facts)
    const isValue = (name: string): boolean =>
      [...resource.fields.values()].some(({ values }) => values?.includes(name))
    const told = route.sentences.filter(
      ({ plain }) =>
        /\b(?:body|takes|accepts|send|requires|needs|supply|pass)\b/i.test(plain) &&
        !/\b(?:no (?:request )?body|4\d\d)\b/i.test(plain),
    )
    const request = requestOf(route)
    const sent = isObject(request?.body)
      ? (objectAt(request.body, recordPath(request.body, action.noun, new Map())) ?? {})
      : {}
    for (const facts of fields.size > 0 ? [] : fieldsInProse(told))
      if (
        !isValue(facts.name) &&
        (Object.hasOwn(sent, facts.name) ||
          !resource.fields.has(facts.name) ||
          /\bbody\b/i.test(facts.quotes[0]?.text ?? ''))
      )
        addFacts(fields, facts)
    const isNeeded = route.sentences.some(({ plain }) => /\} ?\(?(?:is )?required\b/.test(plain)) || undefined
    for (const facts of request ? fieldsShown(sent, request.quote, request.isForm) : [])
      addFacts(fields, { ...facts, required: isNeeded })
    const state = [...resource.fields.values()].find((facts) => planOf(facts).rules.has('state'))
    if (isGeneric(action) && state) return withTarget(fields, state)
    for (const facts of fields.values()) {
      const field = targetOf(action, facts)
      if (field && !field.onlyShown)
        Object.assign(facts, {
          type: field.type,
          least: facts.least ?? field.least,
          most: facts.most ?? field.most,
          values: facts.values ?? field.values,
        })
    }
    return fields
  }),
)

/** The fields of an action's request. For an action that is told the target state, that field comes first. */
export const actionInput = (service: Service, action: Endpoint): Fields => inputs(service)(action)

function withTarget(fields: Fields, state: FieldFacts): Fields {
  const named =
    [...fields.values()].find(
      ({ name, example }) =>
        /^(?:to|target|new|next|status|state)/i.test(name) || state.values?.includes(example ?? null),
    ) ?? state
  const target: FieldFacts = {
    name: named.name,
    type: 'string',
    values: state.values,
    required: true,
    about: '',
    quotes: named.quotes,
  }
  return new Map([[target.name, target], ...[...fields].filter(([name]) => name !== target.name)])
}

/** The record's field for a member of an action's request: its namesake, or `cancel_reason` for the `reason` of a cancel. */
function targetOf(action: Endpoint, { name }: FieldFacts): FieldFacts | undefined {
  const { fields } = action.resource
  const stem = (verbOf(action)[0] ?? '').slice(0, 4)
  const longer = [...fields.values()].filter(
    (facts) => plainName(facts.name).endsWith(plainName(name)) && wordsOf(facts.name).length > wordsOf(name).length,
  )
  const field =
    fields.get(name) ??
    longer.find((facts) => plainName(facts.name).startsWith(stem)) ??
    (longer.length === 1 && longer[0]?.readOnly ? longer[0] : undefined)
  return field && !planOf(field).rules.has('id') && !planOf(field).rules.has('state') ? field : undefined
}

/** Notes that only a move or an action gives these fields their values. */
function setLater({ fields }: Resource, sets: Sets): Sets {
  for (const [name, value] of sets) {
    const facts = fields.get(name)
    if (facts && /now/.test(value)) Object.assign(facts, { readOnly: true, isSetLater: true })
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
  return setLater(resource, [...sets, ...inPath, ...sent])
}
