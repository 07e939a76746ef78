import { own } from '../../base/json.js'
import { firstState } from '../../infer/effects.js'
import { type Claim, guessed, shown, stated, strongest } from '../claim.js'
import type { FieldFacts } from '../fields/facts.js'
import { saidOf } from '../text/outline.js'
import type { Machine } from './machine.js'
import type { Move } from './moves.js'
import { statesIn } from './words.js'

const SAYS_FIRST =
  /\b(?:starts?|starting|begins?|new(?:ly)?|initial(?:ly)?|at first|first|as soon as|created|born|creation|creating|enters|opens|logged as|registered as)\b/i

const PLAINLY_FIRST = /\b(?:initial(?:ly)?|(?:starts?|begins?) (?:out|off|as|in))\b/i
const MARKED_FIRST =
  /([\w-]+) \((?:initial|start)|\b(?:(?:starts|begins)(?: out| off)?(?: as| at| in)?|initially|new \w+ (?:is|are)) ["']?([\w-]+)["']?(?= ?(?:$|[.,;)]))|["']?\b([\w-]+)["']? (?:for a new|on creation|at creation|when created|at first|to (?:start|begin) with)/i

/** The word that a field's own description gives as its first value. */
export const markedFirst = ({ about }: FieldFacts): string | undefined =>
  MARKED_FIRST.exec(about)?.slice(1).find(Boolean)

/** The state of a new record. */
export function firstStateOf(
  { resource, field, states, arrows, statements }: Machine,
  moves: readonly Move[],
): Claim<string> | undefined {
  const reached = new Set(moves.map(({ to }) => to))
  const left = new Set(moves.flatMap(({ from }) => from))
  const isEnd = (state: string): boolean => reached.has(state) && !left.has(state)
  // A state that moves leave and none reaches can only be the first.
  const [source, otherSource] = states.filter((state) => left.has(state) && !reached.has(state))
  const drawn = arrows.find(({ from }) => from.length === 0)
  const creates = resource.uses.filter(({ kind }) => kind === 'create').flatMap(({ route }) => route.sentences)
  const said = [
    ...statements.flatMap(({ sentences, block }) =>
      block.kind === 'entry'
        ? [{ said: saidOf({ sentences }), sentences }]
        : sentences.map((one) => ({ said: one.said, sentences: [one] })),
    ),
  ].flatMap(({ said, sentences: [sentence] }) => {
    const [at, named] = [
      SAYS_FIRST.exec(said.replace(/`[^`]*`/g, (code) => '_'.repeat(code.length)))?.index,
      statesIn(said, states),
    ]
    // A row that starts with a state is about that one.
    const nearest =
      named.length === 1 ||
      (at !== undefined &&
        /^(?:when|once|on) $/.test(
          said
            .slice(0, at)
            .split(/(?<=\W)/)
            .at(-1) ?? '',
        ) &&
        (named[0]?.index ?? at) < at) ||
      ((named[0]?.index ?? 9) < 2 && /\b(?:initial|start(?:ing)? state)\b/i.test(said))
        ? named[0]
        : named.find(({ index }) => at !== undefined && index > at && index - at < 50)
    return at !== undefined &&
      nearest &&
      !isEnd(nearest.state) &&
      sentence &&
      (!nearest.isTarget || (nearest === named[0] && (named.length === 1 || nearest.index < 2)))
      ? [stated(nearest.state, sentence)]
      : []
  })
  const ofCreate = creates.flatMap((sentence) =>
    statesIn(sentence.said, states)
      .filter(({ index }) => /[`"]/.test(sentence.said.charAt(index - 1)))
      .slice(0, 1)
      .map(({ state }) => stated(state, sentence)),
  )
  const [fallback, example] = [
    String(field.fallback),
    String(resource.created.reply && own(resource.created.reply, field.name)),
  ]
  const marked = markedFirst(field)
  const usual =
    source ??
    states.find((state) => reached.size > 0 && !reached.has(state)) ??
    firstState({ name: field.name, schema: { type: 'string', enum: states } }, reached) ??
    (moves.length > 0 ? states[0] : undefined)
  return strongest(
    drawn && stated(drawn.to, drawn.quote),
    marked !== undefined && states.includes(marked) && stated(marked, field.quotes[0] ?? resource.quote),
    states.includes(fallback) && stated(fallback, field.quotes[0] ?? resource.quote),
    said.find(({ value }) => !reached.has(value)) ??
      (states.includes(example)
        ? undefined
        : source !== undefined && otherSource === undefined
          ? (said.find(({ quote }) => PLAINLY_FIRST.test(quote?.text ?? '')) ??
            ofCreate.find(({ value }) => value === source))
          : (said[0] ?? ofCreate[0])),
    states.includes(example) && shown(example, resource.created.quote ?? resource.quote),
    usual !== undefined && guessed(usual, `Of the states, ${usual} reads most like a beginning.`),
  )
}
