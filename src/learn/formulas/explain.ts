import { canonicalJson, entriesOf, isList, isObject, isScalar, type Json, own, sameJson } from '../../base/json.js'
import { wordsOf } from '../../base/words.js'
import { member } from '../../infer/names.js'
import { isEcho } from '../history/places.js'
import { best, commonest, count, distinct, isNeutral, looksRandom, typeOf } from '../traffic/values.js'
import { arithmeticFormula } from './arithmetic.js'
import {
  type Atom,
  compound,
  constant,
  type Expression,
  expression,
  type Formula,
  type Holder,
  isMadeBy,
  type Sample,
  type Scope,
  timingOf,
  toExpression,
} from './formula.js'
import { madeUpFormula } from './made-up.js'
import { textFormula } from './text.js'
import { timeFormula } from './time.js'

const valuesIn = (samples: readonly Sample[]): string[] =>
  distinct(samples.map(({ value }) => canonicalJson(value ?? null)))

/** How many different records, or else exchanges, the samples are from. */
export const sourcesOf = (samples: readonly Sample[]): number =>
  new Set(samples.map(({ record, seen }) => record ?? seen)).size

/**
 * The simplest formula that gives every sample its value. `viewed` is the record that the enclosing object is a view of,
 * whose members of the same names are then the likeliest.
 */
export function explain(samples: readonly Sample[], scope: Scope, viewed?: Holder): Formula | undefined {
  const [first] = samples
  if (!first) return undefined
  const name = scope.path.at(-1) ?? ''
  const namesake =
    viewed && scope.atoms.find((atom) => atom.holder === viewed && atom.name === name && gives(atom, samples))
  if (namesake) return copyOf(namesake)
  const given = samples.filter(({ value }) => value !== undefined && value !== null)
  const types = distinct(given.map(({ value }) => typeOf(value)))
  if (valuesIn(samples).length === 1 && isNeutral(first.value)) return constant(first.value ?? null)
  const copied = ownTime(samples, scope, viewed) ?? copyFormula(samples, scope) ?? scope.more?.(samples, name)
  if (copied || types.length > 1) return copied
  if (given.length < samples.length) return nullableFormula(samples, given, scope)
  if (types[0] === 'object') return objectFormula(samples, scope)
  if (types[0] === 'list') return listFormula(samples, scope)
  return scalarFormula(samples, scope, viewed)
}

/**
 * The time at which a record was made or last written: the sample's own, or else the viewed one. This is tried before
 * any copy, since in quick traffic the times of two records agree by chance.
 */
function ownTime(samples: readonly Sample[], scope: Scope, viewed: Holder | undefined): Formula | undefined {
  const own = samples.map((sample) =>
    viewed ? { ...sample, made: viewed.recordFor(sample)?.created, record: viewed.recordFor(sample) } : sample,
  )
  const formula = scope.isField && own.every(({ made }) => made) ? timeFormula(own, scope) : undefined
  if (!formula || !viewed) return formula
  return scope.hoist && expression(scope.hoist(scope.path, own, formula, viewed), formula.says)
}

function scalarFormula(samples: readonly Sample[], scope: Scope, viewed: Holder | undefined): Formula | undefined {
  const [{ value = null } = {}] = samples
  const isSame = valuesIn(samples).length === 1
  const isKnown = isSame && !scope.isField && scope.evidence.privacy.isConstant(value)
  const formula =
    (viewed ? undefined : timeFormula(samples, scope)) ??
    (isKnown ? constantFormula(samples, value, scope) : undefined) ??
    textFormula(samples, scope) ??
    (isSame && sourcesOf(samples) > 1 ? constantFormula(samples, value, scope) : undefined) ??
    arithmeticFormula(samples, scope) ??
    madeUpFormula(samples, scope)
  return formula ?? (isSame ? constantFormula(samples, value, scope) : undefined)
}

const gives = (atom: Atom, samples: readonly Sample[]): boolean =>
  samples.every((sample) => isEcho(atom.read(sample) ?? null, sample.value ?? null))

const copyOf = ({ text, isAtCreation }: Atom): Expression =>
  expression(text, `a copy of ${text}`, isAtCreation ? 'create' : 'read')

/** An atom that has the same values, where that can hardly be chance. */
function copyFormula(samples: readonly Sample[], { atoms, path }: Scope): Formula | undefined {
  const name = path.at(-1) ?? ''
  const values = distinct(samples.map(({ value }) => value).filter(isScalar))
  const isTelling = (atom: Atom): boolean => {
    const isRelated = name.toLowerCase().endsWith(atom.name.toLowerCase()) || atom.name === ''
    if (values.some((value) => typeof value === 'boolean'))
      return isRelated || (values.length > 1 && sourcesOf(samples) > 3)
    if (values.some((value) => typeof value === 'number'))
      return isRelated || values.length > 2 || values.some((value) => Number(value) > 9)
    return samples.some(({ value }) => !isNeutral(value))
  }
  const atom = best(atoms, (one) =>
    gives(one, samples) && isTelling(one) ? 2 + Number(one.name === name) - Number(one.isAtCreation === true) / 2 : 0,
  )
  return atom && copyOf(atom)
}

/** A constant, if it may be written. An address at the service becomes one at the twin. */
function constantFormula(samples: readonly Sample[], value: Json, scope: Scope): Formula | undefined {
  const [{ evidence, path }, isMade] = [scope, isMadeBy(samples, scope)]
  if (!isMade && sourcesOf(samples) < 2) return undefined
  return evidence.privacy.allows(path, value, isMade) ? withOrigin(value, evidence.study.origin) : undefined
}

export function withOrigin(value: Json, origin: string): Formula {
  if (isList(value)) return compound({ kind: 'list', items: value.map((item) => withOrigin(item, origin)) })
  if (isObject(value))
    return compound({ kind: 'object', members: entriesOf(value).map(([name, one]) => [name, withOrigin(one, origin)]) })
  if (typeof value !== 'string' || !`${value}/`.startsWith(`${origin}/`)) return constant(value)
  const rest = value.slice(origin.length)
  return expression(rest === '' ? 'origin' : `origin + ${toExpression(constant(rest))}`, 'an address at the service')
}

/** A value that is null just where something else is. */
function nullableFormula(samples: readonly Sample[], given: readonly Sample[], scope: Scope): Formula | undefined {
  const agrees = (has: (sample: Sample) => boolean): boolean =>
    samples.every((sample) => has(sample) === given.includes(sample))
  const tests = [
    ...scope.holders.flatMap((holder) =>
      agrees((sample) => holder.recordFor(sample) !== undefined) ? holder.reference : [],
    ),
    ...scope.atoms.flatMap((atom) =>
      !atom.isAtCreation && agrees((sample) => (atom.read(sample) ?? null) !== null) ? atom.text : [],
    ),
  ]
  const inner = tests.length > 0 ? explain(given, scope) : undefined
  const text = inner && toExpression(inner)
  const words = wordsOf(scope.path.at(-1) ?? '').filter((word) => word !== 'id')
  const test =
    tests.find((one) => text?.includes(one)) ??
    best(tests, (one) => count(wordsOf(one), (word) => words.includes(word)) + Number(tests.length === 1))
  if (!inner || test === undefined) return undefined
  return {
    ...expression(`${test} == null ? null : ${text}`, `made from ${test}, or null`, timingOf(inner)),
    ...(inner.kind === 'expression' && { type: inner.type, madeUp: inner.madeUp && {} }),
  }
}

/** The referenced record that an object is a view of: it has that record's id, or several of its values. */
function viewedBy(samples: readonly Sample[], { atoms, holders }: Scope): Holder | undefined {
  const names = Object.keys(samples[0]?.value ?? {})
  return best(holders, (holder) => {
    const copied = names.filter((name) => {
      const inner = membersOf(samples, name)
      const isTelling = inner.some(({ value }) => !isNeutral(value) && typeof value !== 'boolean')
      return isTelling && atoms.some((atom) => atom.holder === holder && atom.name === name && gives(atom, inner))
    })
    const hasText = copied.some((name) => membersOf(samples, name).some(({ value }) => typeof value === 'string'))
    return hasText && (copied.length > 1 || names.length < 4) ? copied.length : 0
  })
}

const isMemberName = (name: string): boolean =>
  /^[\w$@#:.-]{1,60}$/.test(name) && !/^\d+$|\w@/.test(name) && !looksRandom(name)

const membersOf = (samples: readonly Sample[], name: string): Sample[] =>
  samples.map((sample) => ({ ...sample, value: isObject(sample.value) ? own(sample.value, name) : undefined }))

function objectFormula(samples: readonly Sample[], scope: Scope): Formula | undefined {
  const viewed = viewedBy(samples, scope)
  const [{ value = null } = {}] = samples
  const whole =
    !viewed && valuesIn(samples).length === 1 && sourcesOf(samples) > 1
      ? constantFormula(samples, value, scope)
      : undefined
  if (whole) return whole
  const names = distinct(samples.flatMap((sample) => Object.keys(sample.value ?? {})))
  const isEverywhere = (name: string): boolean => membersOf(samples, name).every((sample) => sample.value !== undefined)
  // An object whose members come and go is a map, and its keys are data.
  if (count(names, isEverywhere) < 0.7 * names.length || !names.every(isMemberName)) return undefined
  const members = names.map((name): [string, Formula] => [
    name,
    innerFormula(membersOf(samples, name), { ...scope, path: [...scope.path, name] }, viewed),
  ])
  if (!viewed) return compound({ kind: 'object', members })
  const isWhole = members.every(([name, formula]) => toExpression(formula) === member(viewed.text, name))
  const { name } = viewed.resource
  return isWhole && scope.atoms.every((atom) => atom.holder !== viewed || names.includes(atom.name))
    ? { ...expression(viewed.text, `the whole ${name}`), type: name }
    : { kind: 'object', members, says: `a view of the ${name}` }
}

/** A formula for a value inside another. What must be stored gets a field, and what is not understood a stand-in. */
function innerFormula(samples: readonly Sample[], scope: Scope, viewed?: Holder): Formula {
  const formula = explain(samples, scope, viewed) ?? standIn(samples, scope)
  const isInList = samples.some(({ item }) => item !== undefined)
  return formula.kind === 'expression' && formula.timing !== 'read' && scope.hoist && !isInList
    ? expression(scope.hoist(scope.path, samples, formula), formula.says)
    : formula
}

/** A value of the right type, for one that nothing explains: the usual one, if that may be written. */
export function standIn(samples: readonly Sample[], scope: Scope): Formula {
  const { evidence, path } = scope
  const usual =
    commonest(
      samples.map(({ value }) => value ?? null),
      canonicalJson,
    ) ?? null
  const isMade = isMadeBy(samples, scope)
  const isShared = sourcesOf(samples.filter(({ value }) => sameJson(value, usual))) > 1
  if (typeof usual === 'object' && !(isShared && evidence.privacy.allows(path, usual, isMade)))
    return constant(usual === null ? null : isList(usual) ? [] : {})
  if (evidence.privacy.allows(path, usual, isMade)) return withOrigin(usual, evidence.study.origin)
  // In a template, fixed text would claim that the service says just that.
  const isOpen = typeof usual === 'string' && !scope.isField
  return isOpen ? expression("'example-' + random(4)", 'made up') : constant(typeof usual === 'string' ? 'example' : 1)
}

const MOST_ITEMS = 12

function listFormula(samples: readonly Sample[], scope: Scope): Formula | undefined {
  const itemsOf = (value: Json | undefined): readonly Json[] => (isList(value) ? value : [])
  const lengths = distinct(samples.map(({ value }) => itemsOf(value).length))
  const sources = scope.atoms.filter((atom) =>
    samples.every((sample) => itemsOf(atom.read(sample)).length === itemsOf(sample.value).length),
  )
  for (const source of samples.some(({ item }) => item !== undefined) ? [] : sources) {
    const inner = samples.flatMap((sample) =>
      itemsOf(sample.value).map((value, index) => ({ ...sample, value, item: itemsOf(source.read(sample))[index] })),
    )
    const names = distinct(inner.flatMap(({ item }) => (isObject(item) ? Object.keys(item) : [])))
    const atoms: Atom[] = [
      { text: 'item', name: '', read: ({ item }) => item },
      ...names.map(
        (name): Atom => ({
          text: member('item', name),
          name,
          read: ({ item }) => (isObject(item) ? own(item, name) : undefined),
        }),
      ),
    ]
    const formula = explain(inner, { ...scope, atoms: [...atoms, ...scope.atoms] })
    const text = formula && toExpression(formula)
    if (formula && text && /\bitem\b/.test(text))
      return expression(
        `${source.text}.map(item, ${text})`,
        `made from each of ${source.text}`,
        source.isAtCreation ? 'create' : timingOf(formula),
      )
  }
  const [length = 0, other] = lengths
  if (other !== undefined || length > MOST_ITEMS) return undefined
  const isData = !isMadeBy(samples, scope)
  if (isData && !samples.every(({ value }) => sameJson(value, samples[0]?.value))) return undefined
  const items = Array.from({ length }, (_, index) =>
    innerFormula(
      samples.map((sample) => ({ ...sample, value: itemsOf(sample.value)[index] })),
      { ...scope, path: [...scope.path.slice(0, -1), `${scope.path.at(-1)}${index === 0 ? '' : index + 1}`] },
    ),
  )
  return compound({ kind: 'list', items })
}
