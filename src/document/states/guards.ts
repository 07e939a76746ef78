import { plainName } from '../../base/words.js'
import { member, quoted } from '../../infer/names.js'
import { type Claim, stated } from '../claim.js'
import type { Endpoint } from '../service.js'
import { type Statement, saidOf } from '../text/outline.js'
import type { Quote } from '../text/sentence.js'
import { withoutTicks } from '../text/sentence.js'
import type { Machine } from './machine.js'
import { clausesOf, namesRefusedStates } from './sentences.js'
import { ALLOWS } from './tables.js'
import { actionsIn, DELETING, EDITING, statesIn } from './words.js'

const RESTRICTS =
  /\b(?:only|while|until|unless|once|must be|has to be|cannot|can[’']t|not|no longer|4\d\d|fails|refused|(?:allowed|permitted|valid|possible) (?:in|when|for|from))\b/i
const IN_ANY_STATE =
  /\b(?:whatever|regardless of|no matter)(?: \w+)? (?:status|state)\b|\b(?:in|at) any (?:status|state|stage)\b/i
const HAS_TO_BE_FIRST = /\b(?:has to|have to|must|needs? to) be [`"]?([\w-]+)[`"]? (?:before|first)\b/i

/** The states that a clause allows, if it limits something by state. */
function allowedBy(clause: string, { states, resource }: Machine, isOwn: boolean): string[] | undefined {
  const text = clause.replace(
    new RegExp(`\\b(${states.filter((state) => /^[a-z]+$/i.test(state)).join('|') || '$^'})s\\b`, 'gi'),
    '$1',
  )
  const needed = states.find((state) => plainName(state) === plainName(HAS_TO_BE_FIRST.exec(text)?.[1] ?? ''))
  // "A live one has to be retired first" says nothing against the other states.
  if (needed) {
    const barred = statesIn(text, states)
      .map(({ state }) => state)
      .filter((state) => state !== needed)
    return barred.length > 0 ? states.filter((state) => !barred.includes(state)) : [needed]
  }
  const words = statesIn(text, states).filter(({ isTarget }) => !isTarget)
  // "Change the fields of a draft" limits as much as "only while it is a draft" does.
  const isSaidOfIt = words.some(
    ({ index, state }) =>
      /\b(?:an?|the) [`"]?$/i.test(text.slice(0, index)) &&
      new RegExp(`^\\W* (?:${resource.nouns.join('|')})|^\\W*$`, 'i').test(text.slice(index + state.length)),
  )
  if (words.length === 0 || !(RESTRICTS.test(text) || (isOwn && isSaidOfIt))) return undefined
  const named = words.map(({ state }) => state)
  const from = Math.min(...named.map((state) => states.indexOf(state)))
  if (/\b(?:has left|leaves|is past|moved past) /i.test(text) && namesRefusedStates(text)) return named
  if (/\buntil\b/i.test(text) && !/\b(?:cannot|can[’']t|not)\b/i.test(text)) return states.slice(0, from)
  if (!namesRefusedStates(text) && !/\b(?:frozen|locked|read-only|immutable)\b/i.test(text.replace(/only/i, '')))
    return named
  return states.filter((state, index) =>
    /\b(?:once|after)\b/i.test(text) && named.length === 1 ? index < from : !named.includes(state),
  )
}

/** The states whose rows say yes in a column such as "Editable". */
function inColumn({ statements, states }: Machine, title: RegExp): { allowed: string[]; quote: Quote } | undefined {
  const rows = statements.flatMap(({ block }) => {
    const state = states.find((one) => plainName(one) === plainName(withoutTicks(block.cells[0]?.text ?? '')))
    const cell = block.cells
      .slice(1)
      .find(({ column }) => title.test(column) && !/(?:ed|to|status|state)$|read-only|frozen/.test(column))
    return state !== undefined && cell ? [{ state, block, isAllowed: ALLOWS.test(cell.text) }] : []
  })
  const allowed = rows.filter(({ isAllowed }) => isAllowed)
  return allowed[0] && allowed.length < rows.length
    ? { allowed: allowed.map(({ state }) => state), quote: allowed[0].block }
    : undefined
}

/** The guard of an endpoint that is no move, where the document allows it only in some states. */
export function stateGuard(
  endpoint: Endpoint,
  machine: Machine,
  remarks: readonly Statement[],
): Claim<string> | undefined {
  const { kind, route, resource } = endpoint
  const isChild = resource !== machine.resource
  if (route.sentences.some(({ plain }) => IN_ANY_STATE.test(plain) && !/\b(?:not|except|but|4\d\d)\b/.test(plain)))
    return undefined
  // Below "Response 409", a sentence tells when the request is refused.
  const causes = new Set(
    route.blocks.flatMap(({ parent, sentences }) => (/\b409\b/.test(parent?.text ?? '') ? sentences : [])),
  )
  const namesIt = (clause: string): boolean =>
    isChild
      ? resource.nouns.some((noun) => clause.toLowerCase().replaceAll(' ', '').includes(noun)) &&
        (kind === 'create'
          ? /\b(?:add\w*|creat\w+|accept\w*|takes?|post\w*|attach\w*|new)\b/i
          : kind === 'delete'
            ? DELETING
            : EDITING
        ).test(clause)
      : kind === 'action'
        ? actionsIn(clause, [endpoint]).length > 0
        : (kind === 'delete' ? DELETING : EDITING).test(
            clause.replace(
              /\b(?:never|no other|no further|status|state)\b[^,]*chang\w+|chang\w+ (?:of |its |the )?`?(?:status|state)/gi,
              '',
            ),
          )
  const general = [...machine.statements, ...remarks].map((statement) => {
    const { title } = statement.block.section
    // Below "Can I delete one?", the answer need not say "delete" again.
    return {
      text: `${title.endsWith('?') && statement.block.sentences[0] === statement.sentences[0] ? title : ''} ${saidOf(statement)}`,
      sentences: statement.sentences,
    }
  })
  const candidates = [
    ...route.sentences.flatMap((sentence) =>
      clausesOf(`${causes.has(sentence) ? '409 ' : ''}${sentence.said}`).map((clause) => ({
        clause,
        sentences: [sentence],
        isOwn: true,
      })),
    ),
    ...general.flatMap(({ text, sentences }) =>
      clausesOf(text)
        .flatMap((clause) =>
          clause.split(/,? and (?=only(?! (?:works|allowed|possible|while|when|if|for|in|on)\b)|an? |it |can)/),
        )
        .filter(namesIt)
        .map((clause) => ({ clause, sentences, isOwn: false })),
    ),
  ]
  let found: { allowed: string[]; quote: Quote } | undefined =
    isChild || kind === 'action' ? undefined : inColumn(machine, kind === 'delete' ? DELETING : EDITING)
  for (const { clause, sentences, isOwn } of candidates) {
    const isOfOneField = /`(\w+)`[^`]*\b(?:can|may)/.exec(clause)?.[1]
    const allowed =
      isOfOneField && resource.fields.has(isOfOneField) && isOfOneField !== machine.field.name && !isOwn
        ? undefined
        : allowedBy(clause, machine, isOwn && !isChild)
    const [first] = sentences
    if (
      !allowed?.length ||
      !first ||
      (isOwn && kind === 'change' && /\b(?:set|send|move|transition)\w*\b.*\b(?:status|state)\b/i.test(clause))
    )
      continue
    found ??= { allowed: [...new Set(allowed)], quote: first }
    // A rule that is given twice is understood in both places.
    if (found.allowed.join() === [...new Set(allowed)].join())
      for (const sentence of sentences) sentence.crossOut(clause)
  }
  if (!found) return undefined
  const parent = resource.parents.get(machine.resource.nouns[0] ?? '')?.name ?? ''
  const state = member(isChild ? `get(${member('self', parent)})` : 'self', machine.field.name)
  const states = found.allowed.map(quoted)
  return stated(states.length === 1 ? `${state} == ${states[0]}` : `${state} in [${states.join(', ')}]`, found.quote)
}
