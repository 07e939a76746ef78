import { groupBy } from '../../base/group-by.js'
import { type Block, isWithin, type Section, subjectOf } from '../text/outline.js'
import type { Sentence } from '../text/sentence.js'
import type { Mention } from './mentions.js'
import type { Route } from './route.js'

export type Named = ReadonlyMap<Block, readonly (Mention & { readonly route: Route; readonly isDefined: boolean })[]>

/** The stretch of a document that is about some endpoints. */
interface Scope {
  readonly routes: Route[]
  readonly section: Section
  /** The item or row that it ends with. */
  readonly entry?: Block
  /** Whether only prose names the endpoints, so that what it says may hold for others too. */
  readonly isLoose: boolean
}

const STARTS_WITH_A_METHOD = /^(?:An? |The )?`?(PATCH|PUT|DELETE)`? [a-z]/
/** Matches the start of a sentence that turns from one endpoint to another. */
const TURNS = /^(?:Likewise|Similarly|In the same way)\b/

/** Gives each endpoint the blocks that are about it. `general` are those that no endpoint has to itself. */
export function assignScopes(
  blocks: readonly Block[],
  named: Named,
): { general: Block[]; owners: ReadonlyMap<Block, readonly Route[]> } {
  const scopes = new Map<Block, Scope>()
  let inherited: Scope | undefined
  for (const [section, own] of groupBy(blocks, (block) => subjectOf(block.section))) {
    if (inherited && !isWithin(section, inherited.section)) inherited = undefined
    const found = scopesIn(section, own, named, inherited)
    for (const [block, scope] of found) scopes.set(block, scope)
    const distinct = [...new Set(found.values())]
    const [only] = distinct
    if (distinct.length === 1 && only && !only.entry && !only.isLoose && section.level > 1) inherited = only
  }
  const owners = new Map<Block, readonly Route[]>()
  const byMethod = groupBy([...new Set([...named.values()].flat().map(({ route }) => route))], ({ method }) => method)
  for (const [index, block] of blocks.entries()) {
    const [scope, previous] = [scopes.get(block), blocks[index - 1]]
    const above = (previous?.section === block.section && owners.get(previous)) || []
    const [meant, other] = byMethod.get(STARTS_WITH_A_METHOD.exec(block.text)?.[1] ?? '') ?? []
    // "DELETE only works on a draft" is about the one endpoint with that method.
    if (meant && !other && !scope && !named.has(block) && block.kind !== 'heading')
      meant.sentences.push(...block.sentences)
    const routes = scope && !scope.isLoose ? scope.routes : addLoosely(block, named, scope, above)
    owners.set(block, routes)
    for (const route of routes) route.blocks.push(block)
    if (scope && !scope.isLoose)
      for (const sentence of block.sentences)
        for (const route of meantBy(sentence, routes)) route.sentences.push(sentence)
  }
  // What an endpoint's own section says comes before what is said of it in passing.
  for (const route of new Set([...owners.values()].flat())) {
    const own = new Set(
      route.blocks.filter((block) => scopes.get(block)?.isLoose === false).flatMap(({ sentences }) => sentences),
    )
    route.sentences.sort((a, b) => Number(own.has(b)) - Number(own.has(a)))
  }
  return { general: blocks.filter((block) => scopes.get(block)?.isLoose ?? true), owners }
}

/** Of the endpoints that share a section, those that a sentence is about: "`DELETE` returns 204" is about one. */
function meantBy({ plain }: Sentence, routes: readonly Route[]): readonly Route[] {
  const named = routes.length > 1 ? routes.filter(({ method }) => plain.includes(method)) : []
  return named.length > 0 ? named : routes
}

/** Gives each sentence of a paragraph to the endpoints that it names, or else to those that were named last. */
function addLoosely(block: Block, named: Named, before: Scope | undefined, above: readonly Route[]): readonly Route[] {
  const mentions = named.get(block) ?? []
  const inRow = mentions.filter(({ sentence }) => !sentence).map(({ route }) => route)
  let routes = inRow.length > 0 ? inRow : mentions.length > 0 ? [] : (before?.routes ?? [])
  const isOfAbove =
    TURNS.test(mentions[0]?.sentence?.plain ?? '') ||
    (mentions[0]?.method === 'GET' && /\b201\b/.test(block.sentences[0]?.plain ?? ''))
  // The sentences before the first endpoint's name lead up to it, unless they go on from the block above.
  const first =
    isOfAbove && above.length > 0
      ? above
      : mentions.filter(({ sentence }) => sentence === mentions[0]?.sentence).map(({ route }) => route)
  for (const sentence of block.sentences) {
    const own = mentions.filter((mention) => mention.sentence === sentence).map(({ route }) => route)
    if (own.length > 0) routes = own
    for (const route of routes.length > 0 ? routes : first) route.sentences.push(sentence)
  }
  return routes
}

const isUnder = ({ parent }: Block, entry: Block): boolean =>
  parent !== undefined && (parent === entry || isUnder(parent, entry))

/** The scope of each block that stands directly in one section. */
function scopesIn(
  section: Section,
  blocks: readonly Block[],
  named: Named,
  inherited: Scope | undefined,
): Map<Block, Scope> {
  const kinds = new Set(blocks.flatMap((block) => named.get(block) ?? []).map(({ kind }) => kind))
  const isAside =
    section.parts.some((part) => part !== 'endpoints' && part !== 'resources') && !section.parts.includes('endpoints')
  const leading = kinds.has('definition')
    ? 'definition'
    : inherited || isAside || kinds.has('prose')
      ? undefined
      : 'transcript'
  const scopes = new Map<Block, Scope>()
  const opened: Scope[] = []
  let current = kinds.has('definition') ? undefined : inherited
  for (const [index, block] of blocks.entries()) {
    const mentions = named.get(block) ?? []
    const own = mentions.filter(({ kind }) => kind === leading)
    const routes = [...new Set(own.map(({ route }) => route))]
    const before = blocks[index - 1]
    if (current?.entry && !isUnder(block, current.entry) && !(block.kind === 'code' && before === current.entry)) {
      // In a list of requirements, the items after one that names an endpoint say more of it.
      const saysMore: boolean =
        block.kind === 'entry' &&
        block.cells.length === 0 &&
        block.group === current.entry.group &&
        mentions.length === 0 &&
        !isAside
      // So do the paragraphs after a line that stands in no list, and leads to an example.
      const isLeadIn: boolean = current.entry.text.endsWith(':') && before?.kind === 'code'
      current = saysMore || isLeadIn ? { ...current, entry: saysMore ? block : undefined, isLoose: true } : undefined
    }
    if (routes.some((route) => !current?.routes.includes(route) || current.isLoose)) {
      const isBare = own.every((mention) => mention.isBare)
      const isRun =
        isBare &&
        block.kind !== 'heading' &&
        before &&
        before.text.length < 200 &&
        named.get(before)?.every((mention) => mention.isBare) &&
        before.sentences.length < 2
      if (isRun && current && !current.entry && !current.isLoose) current.routes.push(...routes)
      else {
        // In a list of endpoints, what follows the list is not about its last one.
        const isListed =
          block.kind === 'entry' && before?.group === block.group && before !== undefined && named.has(before)
        current = { routes, section, entry: isBare && !isListed ? undefined : block, isLoose: false }
        opened.push(current)
      }
      if (before?.kind === 'text' && isBare && !named.has(before) && /:$|^[^.]{1,60}$/.test(before.text))
        scopes.set(before, current)
    } else if (
      mentions.length > 0 &&
      (!current || current.isLoose || mentions.some(({ kind, isDefined }) => kind === 'prose' && !isDefined)) &&
      (!isAside || mentions.some(({ isDefined }) => !isDefined))
    ) {
      const last = mentions.filter(({ sentence }) => sentence === mentions.at(-1)?.sentence)
      current = {
        routes: last.map(({ route }) => route),
        section,
        entry: block.kind === 'entry' ? block : undefined,
        isLoose: true,
      }
    }
    if (current) scopes.set(block, current)
  }
  const [only, other] = opened
  // A section that introduces one endpoint is about it from its first word, unless it is that of a whole part.
  const isWholePart =
    section.parts.includes('endpoints') && section.parent?.parts.includes('endpoints') === false && section.level <= 2
  const speaksOfOthers = blocks.some((block) =>
    named
      .get(block)
      ?.some(({ kind, isDefined, route }) => kind === 'prose' && !isDefined && !only?.routes.includes(route)),
  )
  if (!only || other || isWholePart || speaksOfOthers) return scopes
  const whole = { ...only, entry: undefined }
  return new Map(blocks.map((block) => [block, whole]))
}
