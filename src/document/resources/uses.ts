import { isPlural, nounOf, plainName, wordsOf } from '../../base/words.js'
import { isParameter, isVersion } from '../routes/address.js'
import type { Route } from '../routes/route.js'
import type { Sentence } from '../text/sentence.js'

/** What an endpoint's method and path say that it does. */
export interface Use {
  readonly route: Route
  /** `change` is `update` or `replace`. An `action` is a write below a record, such as `…/cancel`. */
  readonly kind: 'create' | 'list' | 'read' | 'change' | 'delete' | 'action'
  /** The step of the path that names the records. */
  readonly collection: string
  readonly noun: string
  /** The parameter that names the record. */
  readonly key?: string
  readonly parents: readonly { readonly parameter: string; readonly noun: string }[]
  /** For an action, the steps of the path after the record. */
  readonly steps: readonly string[]
}

const SPELT_OUT: readonly (readonly [RegExp, Use['kind'], ...string[]])[] = [
  [/^(create|add|new|insert)$/, 'create', 'POST', 'PUT'],
  [/^(list|all|search|getall)$/, 'list', 'GET'],
  [/^(get|show|view|details?)$/, 'read', 'GET'],
  [/^(update|edit|modify)$/, 'change', 'POST', 'PUT', 'PATCH'],
  [/^(delete|destroy|remove)$/, 'delete', 'DELETE', 'POST'],
]
const ON_AN_ITEM: Readonly<Record<string, Use['kind']>> = { GET: 'read', DELETE: 'delete' }

const parameterIn = (segment = ''): string => /\{(.*?)\}/.exec(segment)?.[1] ?? ''

/** The use of each endpoint that has one. `described` are the nouns whose fields the document gives. */
export function usesOf(routes: readonly Route[], described: ReadonlySet<string>): Use[] {
  const withItems = new Set(
    routes.flatMap(({ segments }) => {
      const steps = segments.filter((step) => !SPELT_OUT.some(([word]) => word.test(step)))
      return steps.flatMap((step, index) => (isParameter(steps[index + 1]) ? [nounOf(step)] : []))
    }),
  )
  const isCollection = (step: string): boolean =>
    withItems.has(nounOf(step)) ||
    (isPlural(step) && (described.has(nounOf(step)) || !/^(transition|action|setting|stat|detail)$/.test(nounOf(step))))
  return routes.flatMap((route) => useOf(route, isCollection) ?? [])
}

/** Matches the words of a DELETE that only moves the record to another state. */
const KEEPS_THE_RECORD =
  /\b(?:(?:status|state)`? (?:becomes|(?:is set |changes )?to)|marks (?:it|the \w+)(?: as)?|moves (?:it|the \w+) to) (?:[`"](?!deleted|removed)|CANCEL|cancel|archived)/
const TELLS_OF_A_MOVE = /(?:\bto|\bbecomes|→|->) (?:removed|deleted|destroyed)\b/i

/** Whether a write such as `POST …/remove` changes a record's state, and so keeps the record. */
const isMove = ({ method, sentences }: Route): boolean =>
  method === 'POST' && sentences.some(({ plain }) => TELLS_OF_A_MOVE.test(plain))

function useOf(route: Route, isCollection: (step: string) => boolean): Use | undefined {
  const { method } = route
  const at = route.segments.length - (isParameter(route.segments.at(-1)) ? 2 : 1)
  const spelt =
    at > 0
      ? SPELT_OUT.find(
          ([word, , ...methods]) =>
            word.test(plainName(route.segments[at] ?? '')) && methods.includes(method) && !isMove(route),
        )?.[1]
      : undefined
  const steps = route.segments.filter((_, index) => !spelt || index !== at)
  const [last = '', lastParameter] = [steps.at(-1), steps.findLastIndex(isParameter)]
  const use = (kind: Use['kind'], index: number): Use | undefined => {
    const collection = steps[index] ?? '{}'
    if (isParameter(collection) || isVersion(collection)) return undefined
    const parents = steps.slice(0, index).flatMap((step, nth) =>
      isParameter(step)
        ? [
            {
              parameter: parameterIn(step),
              // Of two in a row, as in `/repos/{owner}/{repo}`, each has its own name.
              noun: nounOf(
                isParameter(steps[nth - 1]) || isParameter(steps[nth + 1])
                  ? parameterIn(step)
                  : (steps[nth - 1] ?? parameterIn(step)),
              ),
            },
          ]
        : [],
    )
    const key = index < steps.length - 1 ? parameterIn(steps[index + 1]) : undefined
    return { route, kind, collection, noun: nounOf(collection), key, parents, steps: steps.slice(index + 2) }
  }
  if (isParameter(last) && method === 'DELETE' && route.sentences.some(({ said }) => KEEPS_THE_RECORD.test(said)))
    return use('action', steps.length - 2)
  if (isParameter(last)) return use(spelt ?? ON_AN_ITEM[method] ?? 'change', steps.length - 2)
  const isBelowItem = lastParameter > 0
  const kind = spelt ?? (method === 'GET' ? 'list' : method === 'POST' ? 'create' : undefined)
  // Below a record, a singular is an action even where another path has it as a noun: `…/{id}/refund` beside `/refunds`.
  const namesRecords = (spelt !== undefined || isCollection(last)) && (!isBelowItem || isPlural(last))
  if (namesRecords && (kind === 'list' || kind === 'create')) return use(kind, steps.length - 1)
  return isBelowItem && method !== 'GET' && !(namesRecords && method === 'DELETE')
    ? use('action', lastParameter - 1)
    : undefined
}

/** The words of an action's name. A DELETE undoes the action, so that of `…/star` is `unstar`. */
export function verbOf({ route, steps }: Use): string[] {
  if (steps.length === 0) return ['soft', 'delete']
  const [first = '', ...rest] = wordsOf(steps.at(-1) ?? '')
  return [route.method === 'DELETE' ? `un${first}` : first, ...rest]
}

const UPSERTS =
  /\bupserts?\b|\bcreates? or (?:updates?|replaces?)\b|\b(?:updates?|replaces?) or creates?\b|\bcreat\w+ (?:\w+ ){0,3}if (?:it|none|one) (?:does not|doesn't|is not)\b/i

/** The sentence which says that a write to a record creates it where there is none. */
export const upsertOf = ({ kind, route }: Use): Sentence | undefined =>
  kind === 'change' && route.method !== 'PATCH' ? route.sentences.find(({ plain }) => UPSERTS.test(plain)) : undefined
