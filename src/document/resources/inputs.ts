import { groupBy } from '../../base/group-by.js'
import { memo } from '../../base/memo.js'
import { plainName } from '../../base/words.js'
import { parameterNames } from '../../wire/path-template.js'
import type { Document } from '../document.js'
import { declarationsIn } from '../fields/declarations.js'
import { fieldGroupsIn, fieldsInEntry, fieldsOf } from '../fields/entries.js'
import { addFacts, type Fields } from '../fields/facts.js'
import type { Route } from '../routes/route.js'
import { type Block, cellUnder } from '../text/outline.js'
import { withLabel } from './shapes.js'

type Place = 'body' | 'query' | 'reply' | 'elsewhere'

const PLACES: readonly (readonly [RegExp, Place])[] = [
  [/\b(?:headers?|errors?|path)\b/i, 'elsewhere'],
  [/\b(?:respon\w+|returns|success|reply|output)\b/i, 'reply'],
  [/\b(?:query|filters?)\b/i, 'query'],
  [/\b(?:body|payload|json|form|data|send|input)\b/i, 'body'],
]

function placeOf(entry: Block, { method, path }: Route): Place {
  const [facts] = fieldsInEntry(entry)
  const column =
    cellUnder(entry, /^(?:in|location|where)$/)?.text ?? /\((query|path|header|body|reply)\b/.exec(entry.text)?.[1]
  const isInPath = parameterNames(path).some((name) => plainName(name) === plainName(facts?.name ?? ''))
  const words = [column, entry.cells[0]?.column, ...entry.labels.map((label) => label.slice(-60))]
  const said = words.map((text = '') => PLACES.find(([names]) => names.test(text))?.[1]).find(Boolean)
  if (
    /^[A-Z]\w*-|^Auth(?:orization|entication)?$/.test(facts?.name ?? '') ||
    (isInPath && said !== 'reply' && said !== 'body')
  )
    return 'elsewhere'
  return said ?? (method === 'GET' || method === 'DELETE' ? 'query' : 'body')
}

export type Inputs = Readonly<Record<Place, Fields>>

/** The fields and parameters that an endpoint's own lists, tables and comments give. */
export const inputsOf = memo((document: Document) =>
  memo((route: Route): Inputs => {
    const inputs: Inputs = { body: new Map(), query: new Map(), reply: new Map(), elsewhere: new Map() }
    for (const { first, entries, isTyped } of fieldGroupsIn(route.blocks)) {
      const isLabelled = first.labels.some((label) =>
        /\b(param\w*|fields|attributes|arguments|filters|query|body|options)\b/i.test(label),
      )
      if (!isTyped && !isLabelled) continue
      for (const [place, own] of groupBy(entries, (entry) => placeOf(entry, route)))
        for (const facts of withLabel([...fieldsOf(own, document.below).values()], first.labels[0] ?? ''))
          addFacts(inputs[place], facts)
    }
    for (const { name = '', fields, block, sentences } of declarationsIn(route.blocks)) {
      if (!document.comments.some((known) => known.block === block)) document.comments.push({ block, sentences })
      const isQuery = route.method === 'GET' && /Query|Params|Filter|Request|Options/.test(name)
      const isReply = route.method === 'GET' || fields.has('id') || /respon|return/i.test(block.labels[0] ?? '')
      for (const facts of fields.values()) addFacts(inputs[isQuery ? 'query' : isReply ? 'reply' : 'body'], facts)
    }
    return inputs
  }),
)
