import { groupBy } from '../../base/group-by.js'
import type { Document } from '../document.js'
import type { Endpoint } from '../service.js'
import type { Statement } from '../text/outline.js'
import { saidOf } from '../text/outline.js'
import type { Sentence } from '../text/sentence.js'
import type { Machine } from './machine.js'
import { clausesOf, movesIn, namesRefusedStates, UNLESS } from './sentences.js'
import { actionsIn, DELETING, EDITING, statesIn } from './words.js'

export const SAYS_FINAL = /\b(?:final|terminal|end states?|never changes?|no further|the end)\b/i

/** What a sentence says of a move. */
export type Said = ReturnType<typeof movesIn>[number] & {
  readonly sentence: Sentence
  readonly isRefusal: boolean
  /** Whether it names the states that it does not start from, and refuses nothing else: "from any but `sold`". */
  readonly isException: boolean
  readonly isAdvice: boolean
}

const LEADS_TO_MOVES = /\b(?:ways|options|choices|outcomes|from there|two things)\b/i

/** What the sentences of part 3, and those of each action's own section, say of moves. */
export function toldBy(
  { resource, states, statements, arrows }: Machine,
  actions: readonly Endpoint[],
  { namedIn }: Document,
): Said[] {
  const drawn = new Set(arrows.map(({ block, quote }) => (block.kind === 'entry' ? block : quote)))
  const read = (sentence: Sentence, text: string, own?: Endpoint): Said[] =>
    clausesOf(text.replace(/\b([Dd]raft)s\b/g, '$1')).flatMap((clause) =>
      movesIn(clause, states, own ? [] : actions).flatMap((move) => {
        const isOfOthers =
          move.actions.length === 0 && move.to.length === 0 && (!own || EDITING.test(clause) || DELETING.test(clause))
        if (isOfOthers || move.from.length + move.to.length === 0) return []
        sentence.crossOut(clause.replace(/\b(?:requires?|needs|at least|only if|provided)\b.*/i, ''))
        const isAdvice = /\b(?:before|first)\b/i.test(clause) || (!own && /\b(?:has|have) to\b/i.test(clause))
        return [
          {
            ...move,
            actions: own ? [own] : move.actions,
            sentence,
            isRefusal: namesRefusedStates(clause),
            isException: !namesRefusedStates(clause.replace(UNLESS, '')),
            isAdvice,
          },
        ]
      }),
    )
  const general = statements.filter(({ block, sentences: [first] }) => first && !drawn.has(block) && !drawn.has(first))
  const isGeneral = new Set(general.flatMap(({ sentences }) => sentences))
  return [
    ...general.flatMap((statement, index) => {
      const [sentence, before] = [statement.sentences[0] as Sentence, general[index - 1]]
      // "You can withdraw an open one. It becomes `withdrawn`." is one move in two sentences.
      const goesOn =
        before?.block === statement.block &&
        !/^It (?:has to|must) be\b/.test(sentence.plain) &&
        /^(?:It|Its|This|That|The \w+ (?:is )?then)\b/.test(sentence.plain)
      // A sentence that names no action is about the one whose endpoint its paragraph names, if it names just one.
      const [owner, second] = actions.filter(({ route }) => namedIn.get(statement.block)?.includes(route))
      if (
        owner &&
        !second &&
        owner.route.sentences.includes(sentence) &&
        before?.block === statement.block &&
        !goesOn &&
        actionsIn(sentence.said, actions, statesIn(sentence.said, states)).length === 0 &&
        !SAYS_FINAL.test(sentence.plain)
      )
        return read(sentence, saidOf(statement), owner)
      // The answer to "Can I skip the review?" is about that action.
      const { title } = statement.block.section
      const [asked, alsoAsked] = title.endsWith('?') ? actionsIn(title, actions) : []
      if (
        asked &&
        !alsoAsked &&
        UNLESS.test(sentence.plain) &&
        actionsIn(sentence.said, actions, statesIn(sentence.said, states)).length === 0
      )
        return read(sentence, saidOf(statement), asked.action)
      // "A `live` lot goes one of two ways." says where the moves of the next sentence start.
      const [lead, other] = before?.block === statement.block ? movesIn(saidOf(before), states, actions) : []
      const from =
        lead && !other && lead.to.length + lead.actions.length === 0 && LEADS_TO_MOVES.test(saidOf(before as Statement))
          ? lead.from
          : []
      return read(sentence, `${goesOn ? saidOf(before) : ''} ${saidOf(statement)}`).map((move) =>
        move.from.length > 0 ? move : { ...move, from },
      )
    }),
    // An update's own section tells of moves only where it gives both ends.
    ...resource.uses
      .flatMap(({ kind, route }) => (kind === 'change' ? route.sentences : []))
      .filter(
        (sentence) =>
          !isGeneral.has(sentence) &&
          !drawn.has(sentence) &&
          movesIn(sentence.said, states, []).some(({ from, to }) => from.length > 0 && to.length > 0),
      )
      .flatMap((sentence) => read(sentence, sentence.said)),
    // A sentence in a section of several actions must name the one that it is about.
    ...[
      ...groupBy(
        actions.flatMap((action) => action.route.sentences.map((sentence) => ({ action, sentence }))),
        ({ sentence }) => sentence,
      ),
    ].flatMap(([sentence, [{ action }, other]]) =>
      isGeneral.has(sentence) || drawn.has(sentence) ? [] : read(sentence, sentence.said, other ? undefined : action),
    ),
  ]
}
