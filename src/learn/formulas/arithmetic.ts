import { isList, isObject, type Json, own } from '../../base/json.js'
import { member } from '../../infer/names.js'
import { distinct } from '../traffic/values.js'
import { type Expression, expression, type Sample, type Scope } from './formula.js'

interface Term {
  readonly text: string
  read(sample: Sample): number
}

const numberIn = (value: Json | undefined): number => (typeof value === 'number' ? value : Number.NaN)

const pairsOf = <T>(items: readonly T[]): [T, T][] =>
  items.flatMap((a, index) => items.slice(index + 1).map((b): [T, T] => [a, b]))

/** A number that is worked out from the record's own: a size, a sum over a list, a product or a sum. */
export function arithmeticFormula(samples: readonly Sample[], { atoms, isField }: Scope): Expression | undefined {
  const values = distinct(samples.map(({ value }) => numberIn(value)))
  if (values.some(Number.isNaN) || (values.length < 2 && Math.abs(values[0] ?? 0) < 100)) return undefined
  const present = atoms.filter(({ holder, isAtCreation }) => !holder && !isAtCreation)
  const numbers = present
    .map((atom): Term => ({ text: atom.text, read: (sample) => numberIn(atom.read(sample)) }))
    .filter(
      (term) =>
        samples.every((sample) => !Number.isNaN(term.read(sample))) && samples.some((sample) => term.read(sample) > 1),
    )
    .slice(0, 12)
  const overLists = present.flatMap((atom): Term[] => {
    const itemsOf = (sample: Sample): readonly Json[] => [atom.read(sample)].filter(isList).flat()
    const item = samples.flatMap(itemsOf)[0]
    if (item === undefined) return []
    const names = isObject(item) ? Object.keys(item).filter((name) => typeof own(item, name) === 'number') : []
    const sums = [...names.map((name) => [name]), ...pairsOf(names)].map((factors) => ({
      text: `sum(${atom.text}.map(item, ${factors.map((name) => member('item', name)).join(' * ')}))`,
      read: (sample: Sample) =>
        itemsOf(sample).reduce<number>(
          (sum, one) =>
            sum + factors.reduce((product, name) => product * numberIn(isObject(one) ? own(one, name) : undefined), 1),
          0,
        ),
    }))
    return [{ text: `size(${atom.text})`, read: (sample) => itemsOf(sample).length }, ...sums]
  })
  const combined = pairsOf(numbers).flatMap(([a, b]): Term[] => [
    { text: `${a.text} * ${b.text}`, read: (sample) => a.read(sample) * b.read(sample) },
    { text: `${a.text} + ${b.text}`, read: (sample) => a.read(sample) + b.read(sample) },
    { text: `${a.text} - ${b.text}`, read: (sample) => a.read(sample) - b.read(sample) },
    { text: `${b.text} - ${a.text}`, read: (sample) => b.read(sample) - a.read(sample) },
  ])
  const term = [...overLists, ...(values.length > 2 ? combined : [])].find((one) =>
    samples.every((sample) => Math.abs(one.read(sample) - numberIn(sample.value)) < 1e-6),
  )
  // A total over the record's own list is stored, so that lists can be sorted by it.
  return (
    term &&
    expression(term.text, 'worked out from other fields', isField && term.text.startsWith('sum(') ? 'write' : 'read')
  )
}
