import { isList, type Json, own, sameJson } from '../../base/json.js'
import type { Path } from '../../base/pointer.js'
import { member, quoted } from '../../infer/names.js'
import { validate } from '../../schema/validate.js'
import { fieldRule, type Rule, together } from '../draft.js'
import { literal } from '../formulas/formula.js'
import { sightingsOf } from '../history/references.js'
import { distinct, isWord, leavesOf, nameAt } from '../traffic/values.js'
import { writesOf } from './members.js'
import { errorFor, mentions, type Refused, wordingOf } from './refusals.js'

/** A test that every accepted value passes, and a refused one fails. */
interface Test {
  /** The expression, for a value of this name. */
  holds(value: string): string
  /** The same as cells of the field, where the refusal shows just where the limit is. */
  readonly cells?: { readonly format?: string; readonly allowedValues?: string | readonly Json[] }
  readonly says: string
}

const shapeOf = (path: Path): string => path.map((step) => (typeof step === 'number' ? '*' : step)).join('/')

/** The weakest rules on one value that tell a refused request from all that were accepted. */
export function valueRulesFor(refused: Refused): Rule[] {
  const { seen, subjects, sent, fields } = refused
  const { resource } = subjects.use
  const bodies = [
    ...writesOf(resource).map((write) => write.sent),
    ...sightingsOf(resource).map(({ value }) => value),
  ].slice(0, 500)
  const lists = Object.entries(sent)
    .filter(([, value]) => isList(value) && value.length > 0)
    .map(([name, value]): [Path, Json] => [[name], value ?? null])
  const suspects = [...leavesOf(sent), ...lists].flatMap(([path, value]) => {
    const [name = ''] = path.map(String)
    const isKnown =
      fields.types.has(name) && !resource.references.some(({ field }) => field === name) && !fields.derived.has(name)
    const held = bodies.map((body) => own(body, name))
    const accepted = isList(value)
      ? held.filter(isList)
      : held
          .flatMap((one) => leavesOf(one, [name]))
          .flatMap(([at, one]) => (shapeOf(at) === shapeOf(path) && one !== null ? [one] : []))
    const isNamed =
      mentions(seen, nameAt(path)) || (typeof value === 'string' && value.length > 1 && wordingOf(seen).includes(value))
    return isKnown && accepted.length > 0 && !accepted.some((one) => sameJson(one, value))
      ? [{ path, value, accepted, isNamed }]
      : []
  })
  const named = suspects.filter(({ isNamed }) => isNamed)
  return (named.length > 0 ? named : suspects).flatMap(({ path, value, accepted, isNamed }) =>
    testsFor(value, accepted, wordingOf(seen), isNamed || suspects.length === 1).map(({ holds, cells, says }) => {
      const rule = mustHoldRule(refused, over('self', path, holds), `${nameAt(path)} was refused for being ${says}.`)
      const isPlain =
        path.length === 1 || (path.length === 2 && typeof path[1] === 'number' && Array.isArray(cells?.allowedValues))
      return cells && isPlain && !rule.adds.errors
        ? {
            ...fieldRule(resource.name, String(path[0]), cells),
            says: `A value that is ${says} was refused.`,
            entries: rule.entries,
            otherwise: rule,
          }
        : rule
    }),
  )
}

/** A test of the value at a path, which passes where there is none. */
function over(holder: string, [step, ...rest]: Path, holds: Test['holds']): string {
  if (step === undefined) return `${holder} == null || ${holds(holder)}`
  return typeof step === 'number'
    ? `${holder}.all(item, ${over('item', rest, holds)})`
    : over(member(holder, step), rest, holds)
}

function testsFor(value: Json, accepted: readonly Json[], wording: string, isSure: boolean): Test[] {
  if (typeof value === 'number')
    return boundsFor(
      value,
      accepted.filter((one) => typeof one === 'number'),
      wording,
      (text) => text,
      isSure,
      ['too small', 'too large'],
    )
  const sizeOf = (one: Json): number => (typeof one === 'string' ? [...one].length : isList(one) ? one.length : 0)
  const bySize = boundsFor(sizeOf(value), accepted.map(sizeOf), wording, (text) => `size(${text})`, false, [
    'too short',
    'too long',
  ])
  const texts = distinct(accepted.filter((one) => typeof one === 'string')).filter((text) => text !== '')
  if (typeof value !== 'string' || value === '' || texts.length === 0)
    return typeof value === 'boolean' || value === null ? [] : bySize
  const format = FORMATS.find((one) => texts.every((text) => isOfFormat(text, one)) && !isOfFormat(value, one))
  const byFormat = format
    ? [
        {
          holds: (text: string) => `${text}.matches(${quoted(LOOSELY[format])})`,
          cells: { format },
          says: `no ${format}`,
        },
      ]
    : []
  const pattern = patternFor(value, texts, isSure)
  const byPattern = pattern
    ? [
        {
          holds: (text: string) => `${text}.matches(${quoted(pattern)})`,
          says: 'of another form than all that were accepted',
        },
      ]
    : []
  return [...byFormat, ...choicesFor(value, texts, wording), ...bySize, ...byPattern]
}

const LOOSELY = {
  email: '@',
  'date-time': '^[0-9]{4}-',
  date: '^[0-9]{4}-',
  uuid: '^[0-9a-fA-F-]{36}$',
  uri: '^[a-z]+:',
  ipv4: '^[0-9.]+$',
}

const FORMATS = Object.keys(LOOSELY) as (keyof typeof LOOSELY)[]

const isOfFormat = (text: string, format: string): boolean => validate({ type: 'string', format }, text).length === 0

/** A bound between the accepted numbers and the refused one. It is exact if they are neighbours, or the refusal names it. */
function boundsFor(
  refused: number,
  accepted: readonly number[],
  wording: string,
  measure: (text: string) => string,
  isSure: boolean,
  [low, high]: readonly [string, string],
): Test[] {
  const [least, most] = [
    accepted.reduce((a, b) => Math.min(a, b), Infinity),
    accepted.reduce((a, b) => Math.max(a, b), -Infinity),
  ]
  const told = (wording.replace(/(?<=\d),(?=\d{3})/g, '').match(/(?<![\w.])-?\d+(?![\w]|\.\d)/g) ?? []).map(Number)
  if (accepted.length > 0 && refused > most) {
    const bound =
      told.find((one) => one >= most && one < refused) ?? (refused === most + 1 && refused > 20 ? most : undefined)
    if (bound !== undefined) return [{ holds: (text) => `${measure(text)} <= ${bound}`, says: high }]
    return isSure || refused > 3 * most + 40 ? [{ holds: (text) => `${measure(text)} < ${refused}`, says: high }] : []
  }
  if (accepted.length === 0 || refused >= least) return []
  const bound = told.find((one) => one <= least && one > refused)
  if (bound !== undefined) return [{ holds: (text) => `${measure(text)} >= ${bound}`, says: low }]
  return isSure || refused <= 0 ? [{ holds: (text) => `${measure(text)} > ${refused}`, says: low }] : []
}

/** The allowed values, where the refusal lists them: it has the accepted words, with others between or beside them. */
function choicesFor(value: string, accepted: readonly string[], wording: string): Test[] {
  const listed =
    wording.match(/(?:["'`]?[\w.:/-]+["'`]?(?:, ?(?:or |and )?| or | ?\| ?))+["'`]?[\w.:/-]*\w["'`]?/g) ?? []
  const choices = listed
    .map((list) => list.split(/, ?(?:or |and )?| or | ?\| ?/).map((word) => word.replace(/["'`]/g, '')))
    .find((words) => accepted.every((word) => words.includes(word)) && !words.includes(value))
  return choices?.every(isWord)
    ? [
        {
          holds: (text) => `${text} in ${literal(choices)}`,
          cells: { allowedValues: choices },
          says: 'not one of those that the refusal lists',
        },
      ]
    : []
}

const escaped = (text: string): string =>
  text.replace(/[^\w ]/g, (sign) => (/[\\^\]]/.test(sign) ? `\\${sign}` : `[${sign}]`))

/** A pattern that the accepted texts fit and the refused one does not, and that forbids as little else as it can. */
function patternFor(value: string, accepted: readonly string[], isSure: boolean): string | undefined {
  const all = accepted.join('')
  const signs = distinct(value.match(/[^\p{L}\p{N}_.-]/gu) ?? []).filter(
    (sign) => !all.includes(sign) && /[ -~]/.test(sign),
  )
  // Free text has spaces and signs of all kinds, so one more proves nothing.
  const isFree = /\s/.test(all)
  if (signs.length > 0 && (isSure || !isFree)) return `^[^${signs.join('').replace(/[\\^\][]/g, '\\$&')}]*$`
  if (!isSure) return undefined
  const end = /[^\p{L}\p{N}]$/u.exec(accepted[0] ?? '')?.[0]
  const start = /^[^\p{L}\p{N}]|^[A-Za-z]{1,12}[_:-]/u.exec(accepted[0] ?? '')?.[0]
  const length = distinct(accepted.map((text) => text.replace('#', '').length))
  const candidates = [
    end && `${escaped(end)}$`,
    /^https?:$/.test(start ?? '') ? '^https?:' : start && accepted.length > 1 && `^${escaped(start)}`,
    accepted.length > 1 && length.length === 1 && `^#?[0-9a-fA-F]{${length[0]}}$`,
    '^[^A-Z]*$',
    '^[^a-z]*$',
    '^[0-9]',
    '^[^0-9]',
  ]
  return candidates
    .filter((one) => typeof one === 'string')
    .find(
      (one) =>
        accepted.every((text) => new RegExp(one).test(text)) &&
        !new RegExp(one).test(value) &&
        (one !== '^[^0-9]' || /^\d/.test(value)),
    )
}

/** A `Must hold` for a refusal. */
function mustHoldRule({ evidence, seen, subjects: { use } }: Refused, mustHold: string, says: string): Rule {
  const { otherwise, draft } = errorFor(evidence, seen, 'invalid', says)
  const { name } = use.resource
  return {
    adds: together(draft, { resources: { [name]: { mustHold: { [mustHold]: { otherwise } } } } }),
    at: ['resources', name, 'mustHold', mustHold],
    says,
    entries: [seen.entry],
  }
}
