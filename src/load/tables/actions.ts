import { nearest, suggest } from '../../base/nearest.js'
import { ACTIONS, type Does } from '../../model/endpoints.js'
import { isSettled } from '../../model/parts.js'
import { fieldWith } from '../../model/resources.js'
import { type Cell, sliceCell } from './cell.js'
import type { Known } from './known.js'
import { resourceNamed } from './names.js'
import { wordFor } from './words.js'

/** Reads `<action> <Resource>`, where the action may be a move. Either may have spaces in it. */
export function readAction(known: Known, cell: Cell): Extract<Does, { resource: string }> | undefined {
  const { report, tables, shapes, machines } = known
  const gaps = [...cell.text.matchAll(/ /g)].map(({ index }) => index)
  const gap = gaps.find((index) => shapes.has(cell.text.slice(index + 1))) ?? gaps.at(-1)
  if (gap === undefined) {
    const hint = `Write an action (${ACTIONS.join(', ')}) or a move, and then the resource, as in "create Note".`
    return report.add('bad-value', cell.at, `"${cell.text}" is not an action and a resource.`, hint)
  }
  const [verb, noun] = [sliceCell(cell, 0, gap), sliceCell(cell, gap)]
  if (waitsForShapes(known, noun)) {
    report.open(
      'resources',
      `"${cell.text}" is open until ${noun.text} is stated.`,
      `Write the fields of ${noun.text}.`,
      noun.at,
    )
    return undefined
  }
  const resource = resourceNamed(report, shapes, noun)
  if (!resource) return undefined
  const kind = wordFor(verb.text, ACTIONS)
  if (kind) return { kind, resource: resource.name }
  const moves = machines.get(resource.name)?.transitions.map(({ move }) => move)
  const move = moves?.includes(verb.text) ? verb.text : wordFor(verb.text, moves ?? [])
  // Until its moves are written, any word may be one of them, unless it is plainly a slip.
  const mayCome = !moves && (fieldWith(resource, 'state') !== undefined || !isSettled(tables.parts.states))
  if (move || (mayCome && !isMeantAsAction(verb.text)))
    return { kind: 'move', move: move ?? verb.text, resource: resource.name }
  if (!moves && tables.machines.some((table) => table.resource.text === resource.name)) return undefined
  const hint = (): string =>
    suggest(SYNONYMS.get(verb.text.toLowerCase()) ?? verb.text, new Set([...ACTIONS, ...(moves ?? [])]))
  return report.addOnce(
    'unknown-move',
    verb.at,
    `"${verb.text}" is neither an action nor a move of ${resource.name}.`,
    hint,
  )
}

const SYNONYMS = new Map([
  ['get', 'read'],
  ['fetch', 'read'],
  ['add', 'create'],
  ['patch', 'update'],
  ['edit', 'update'],
  ['remove', 'delete'],
  ['upsert', 'put'],
])

const isMeantAsAction = (word: string): boolean =>
  SYNONYMS.has(word.toLowerCase()) || nearest(word, ACTIONS) !== undefined

/** Whether a name is unknown while part 2 is open. That is no error: what uses the name is open too. */
export function waitsForShapes({ tables, shapes }: Pick<Known, 'tables' | 'shapes'>, name: Cell): boolean {
  return !isSettled(tables.parts.resources) && !shapes.has(name.text)
}
