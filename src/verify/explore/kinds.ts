import { memo } from '../../base/memo.js'
import { nounWords, singular, wordsOf } from '../../base/words.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Schema } from '../../model/schema.js'
import { flatten, propertiesOf } from '../../schema/flatten.js'
import { successSchema } from '../exchange/schemas.js'
import { type Level, levelsOf, patternOf, readerAt, segmentsOf } from '../safety/addresses.js'

/** The nouns by which a sort of record is known, each as words in the singular: `['repo', 'repository']`. */
export type Kinds = readonly string[]

/** The members that usually identify a record, the likeliest first. */
export const KEYS = 'id uuid uid sid gid key slug name username login number index code title path'.split(' ')

/** Segments that say what is done with a collection, and not what is in it. */
const VERBS = /^(?:new|create|add|search|filter|query|list|paginate|find|lookup|all|latest)$/i
/** The members in which replies wrap their records. */
export const WRAPPERS = /^(?:data|results?|items?|records?|values?|entries|content|objects|resources?|payload|rows)$/i

export const kindOf = (name: string): string => nounWords(name).join(' ')

/** Whether two nouns name one sort of record. One word may abbreviate another, as `org` does `organization`. */
function isAlike(a: string, b: string): boolean {
  if (a.includes(' ') || b.includes(' ')) return a.replaceAll(' ', '') === b.replaceAll(' ', '')
  return a === b || (Math.min(a.length, b.length) >= 3 && (a.startsWith(b) || b.startsWith(a)))
}

export const overlap = (a: Kinds, b: Kinds): boolean => a.some((one) => b.some((other) => isAlike(one, other)))

/** The name of the schema of a record, or of the records in a list or a wrapper. */
export function kindsOfSchema(schema: Schema | undefined): Kinds {
  if (!schema) return []
  const members = [...propertiesOf(schema)]
  const wrapped = members.some(([name]) => name === 'id') ? undefined : members.find(([name]) => WRAPPERS.test(name))
  const inner = flatten(schema).items ?? (wrapped && (flatten(wrapped[1]).items ?? wrapped[1]))
  const name = (inner?.ref ?? schema.ref)?.name
  return name === undefined ? [] : [kindOf(name.replace(/(?<=.)(?:Response|Read|Out|Output|Dto|Model)$/i, ''))]
}

const kindsOfPattern = (pattern: string): Kinds =>
  segmentsOf(pattern)
    .filter((segment) => !VERBS.test(segment))
    .slice(-1)
    .map(kindOf)

const endpointKinds = memo((contract: Contract) =>
  memo(
    (endpoint: Endpoint): Kinds => [
      ...kindsOfPattern(patternOf(contract, endpoint)),
      ...kindsOfSchema(successSchema(contract, endpoint)),
    ],
  ),
)

/** What an endpoint's replies show. */
export const kindsOfEndpoint = (contract: Contract, endpoint: Endpoint): Kinds => endpointKinds(contract)(endpoint)

/** What the parameters of a level name. */
export function kindsOfLevel(contract: Contract, level: Level): Kinds {
  const reader = readerAt(contract, level)
  const shown = reader && successSchema(contract, reader)
  return [
    ...kindsOfPattern(level.pattern),
    ...kindsOfName(level.names.at(-1) ?? ''),
    ...(shown && !flatten(shown).items ? kindsOfSchema(shown) : []),
  ]
}

/** Every sort of record that some path names. */
export const allKinds = memo(
  (contract: Contract): Kinds => [
    ...new Set(
      contract.endpoints.flatMap((endpoint) =>
        levelsOf(contract, endpoint).flatMap(({ pattern }) => kindsOfPattern(pattern)),
      ),
    ),
  ],
)

/** What a parameter or a member may refer to. `parent_flow_run_id` gives `parent flow run`, `flow run` and `run`. */
export function kindsOfName(name: string): Kinds {
  const words = wordsOf(name.replace(/(?<=^[a-z]{3,})(?=name$)/, '_'))
  const nouns = KEYS.includes(singular(words.at(-1) ?? '')) ? words.slice(0, -1) : words
  return nouns.map((_, start) => kindOf(nouns.slice(start).join('_')))
}
