import { groupBy } from '../../base/group-by.js'
import { nounOf, wordsOf } from '../../base/words.js'
import type { Document } from '../document.js'
import type { Block } from '../text/outline.js'
import { isIn } from '../text/outline.js'
import type { Entity } from './entity.js'

const ONE_VALUE = /^`([\w.-]+)`(?:$|:| [—–(-])|^([\w-]+)$|^([A-Z][A-Z\d_]+)(?::| [—–(-])/
const POINTS_AWAY = /\b(?:see|below|above|listed|table|appendix|enum|one of)\b/i
const FILLER =
  /^(?:table|appendix|\d+|[a-z]|the|of|codes?|values?|allowed|valid|supported|available|possible|list|enum)$/

const valueNamedBy = ({ cells, text }: Block): string | undefined =>
  ONE_VALUE.exec(cells[0]?.text ?? text)
    ?.slice(1)
    .find(Boolean)

/** The nouns that a list or a table may be about: by its title, or by that of its first column. */
const nounsOf = ({ section, cells, labels }: Block): string[] =>
  [section.title, cells[0]?.column ?? '', labels[0] ?? ''].map((title) =>
    nounOf(
      wordsOf(title)
        .filter((word) => !FILLER.test(word))
        .join(' '),
    ),
  )

/** Gives a field the values that stand in a table or a list of their own, such as "Blend codes" for `blend`. */
export function addTabledValues(document: Document, entities: readonly Entity[]): void {
  const groups = groupBy(
    document.general.filter(
      (block) =>
        block.kind === 'entry' && !document.described.has(block) && !isIn(block, 'errors') && !isIn(block, 'events'),
    ),
    ({ group }) => group,
  )
  const lists = [...groups.values()].flatMap((entries) => {
    const values = entries.flatMap((entry) => valueNamedBy(entry) ?? [])
    return values.length > 1 && new Set(values).size === entries.length
      ? [{ values, first: entries[0], nouns: nounsOf(entries[0]) }]
      : []
  })
  for (const { fields, nouns } of lists.length > 0 ? entities : [])
    for (const facts of fields.values()) {
      // States are read with their moves.
      if (
        facts.values ||
        (facts.type ?? 'string') !== 'string' ||
        facts.format ||
        /(?:status|state|stage|phase)$/i.test(facts.name)
      )
        continue
      const own = nounOf(facts.name.replace(/_?(?:code|Code)$/, ''))
      const names = [own, ...nouns.map((noun) => noun + own), ...(facts.named ? [nounOf(facts.named)] : [])]
      const list = own === '' ? undefined : lists.find((one) => one.nouns.some((noun) => names.includes(noun)))
      const known = [facts.example, facts.fallback].filter((value) => typeof value === 'string')
      if (
        !list ||
        list.values.some((value) => fields.has(value)) ||
        !known.every((value) => list.values.includes(value))
      )
        continue
      if (known.length === 0 && !facts.named && !POINTS_AWAY.test(facts.about)) continue
      Object.assign(facts, { type: 'string', named: undefined, values: list.values })
      facts.quotes.push(list.first)
    }
}
