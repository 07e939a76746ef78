import { groupBy } from '../../base/group-by.js'
import { type Json, stringifyJson } from '../../base/json.js'
import { plainName } from '../../base/words.js'
import { errorBodyTitle } from '../../emit/markdown/blocks.js'
import { list, code as literal, NOT_SHOWN, number, words } from '../../emit/tables/cell.js'
import type { Condition } from '../../model/errors.js'
import { mapped } from '../claim.js'
import type { Known } from '../errors/body.js'
import { byElimination, guessedRules, type Rule, rulesFor } from '../errors/choice.js'
import { conditionsOf } from '../errors/conditions.js'
import { errorExamples, PROBLEM, usualBody } from '../errors/examples.js'
import { type Reply, replyFor } from '../errors/reply.js'
import { errorsIn } from '../errors/rules.js'
import { markUnique } from '../errors/unique.js'
import type { Service } from '../service.js'
import { isIn, settle } from '../text/outline.js'
import { tickedIn } from '../text/sentence.js'
import type { Machines } from './states.js'

/** Reads part 7 into the draft. Returns the conditions that the document has an error for. */
export function readErrors(service: Service, machines: Machines): ReadonlySet<Condition | undefined> {
  const { document, draft, resources } = service
  const states = [...machines.values()]
    .flatMap((machine) => machine.states)
    .map((state) => state.toLowerCase().replace(/[^a-z]+/g, ' '))
  const statesPattern = states.length > 0 ? new RegExp(`\\b(?:${states.join('|')})\\b`) : undefined
  const unique = resources.flatMap(({ fields }) =>
    [...fields.values()].flatMap(({ name, uniqueWithin, readOnly }) =>
      uniqueWithin === undefined || readOnly ? [] : name,
    ),
  )
  const all = errorsIn(service)
  const examples = errorExamples(service, all)
  const usual = usualBody(service, examples)
  const read = rulesFor(
    service,
    byElimination(
      all.map((told) => ({ told, conditions: conditionsOf(told, statesPattern, unique) })),
      states.length > 0,
    ),
  )
  const rules = [
    ...read,
    ...(usual && !document.withholds(/\b(?:status|error) codes\b/i) ? guessedRules(service, read) : []),
  ]
  for (const { condition, told } of read) if (condition === 'duplicate') markUnique(service, told)
  const fields = new Set(resources.flatMap((resource) => [...resource.fields.keys()].map(plainName)))
  const known: Known = {
    codes: new Set(all.flatMap(({ code }) => code ?? [])),
    statuses: [...new Set(rules.flatMap(({ told }) => told.status ?? []))].sort(),
    isField: (name) => fields.has(plainName(name)),
    words: document.statements('errors').flatMap(({ text }) => tickedIn(text)),
  }
  const evidence = { all, examples, usual: usual?.value, known }
  const filled = rules.map((rule) => ({ ...rule, ...replyFor(service, rule, evidence) }))
  const [commonest] = [
    ...groupBy(
      filled.filter(({ template }) => template !== undefined),
      ({ template }) => stringifyJson(template ?? null),
    ).values(),
  ].sort((a, b) => b.length - a.length)
  const general = commonest?.[0].template
  for (const rule of filled) addRow(service, rule, general)
  const problem =
    document.blocks.find(
      (block) => (isIn(block, 'errors') || block.kind === 'code') && /problem\+json/.test(block.text),
    ) ?? document.said(PROBLEM)
  if (usual && general !== undefined)
    draft.template(
      'errors',
      errorBodyTitle(problem && 'application/problem+json'),
      mapped(usual, () => general),
    )
  return new Set(read.map(({ condition }) => condition))
}

function addRow({ draft }: Service, rule: Rule & Reply, general: Json | undefined): void {
  const { told, condition, endpoints, guess, template, code, made, message } = rule
  const body =
    template === undefined || stringifyJson(template) === stringifyJson(general ?? null)
      ? undefined
      : literal(stringifyJson(template))
  const name = code ?? made
  const cells = {
    condition: words(
      condition ??
        `Own: ${told.about.replace(/.*;/s, '').replace(/\$\{/g, '{').trim().slice(0, 200)}`.replace(
          /^Own: (?=.* .* )/,
          '',
        ),
    ),
    status: number(told.status ?? 500),
    code: name === undefined ? undefined : words(name),
    message: message === undefined ? undefined : words(String(message)),
    body,
    appliesTo: endpoints && list(endpoints.slice(0, 100).map((endpoint) => words(endpoint.name))),
  }
  const guesses = guess
    ? [{ why: guess }]
    : code === undefined && made
      ? [{ why: 'Its code is not given.', instead: { code: NOT_SHOWN } }]
      : []
  draft.add('errors', 'errors', condition ?? name ?? '', cells, { quotes: guess ? [] : [told.quote], guesses })
  if (condition) settle(told)
}
