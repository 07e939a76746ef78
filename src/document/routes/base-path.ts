import { type Block, plainOf, statementsIn } from '../text/outline.js'
import type { Quote } from '../text/sentence.js'
import { addressOf, isParameter, isVersion, segmentsOf, shapeOfPath, shapesFitting } from './address.js'
import { type Mention, routesIn } from './mentions.js'

export interface BasePath {
  readonly path: string
  readonly quote: Quote
}

const SAYS_BASE =
  /\bbase[ -]?(?:ur[il]|path|address)\b(?![}_])|\b(?:api|service) root\b|\broot (?:ur[il]|path|is)\b|\brelative to\b|\b(?:paths?|urls?|routes?|endpoints?|everything|api|requests?|calls?)\b[^.]{0,40}\b(?:under|below|beneath|behind|prefixed|rooted|mounted|served (?:at|from)|lives? at|start(?:s|ing)? with|begins? with|hangs? off|go(?:es)? to)\b|^\W*(?:base|root|prefix|production|host)\b|^\W*(?:url|server|endpoint|address|api|live)\W+(?=http)|\b(?:api|service|server|production|it) (?:is|runs|listens|sits)(?: at| on)? (?=http)|\bprep?end\b|\bmounted (?:at|on|under)\b|\bcontext (?:path|root)\b|\bprefix\b|\b(?:service|api|server) (?:address|url|endpoint)\b|\b(?:lives?|served|available|hosted|reached|found)\b[^.]{0,12}\b(?:at|from|under)\b/i
const ASKS_WHERE = /\b(?:url|address|host|server|where)\b/i
const ADDRESS = /(?:https?:\/\/[^\s/]+|\{\{?\w+\}?\}|<\w+>|\$\w+|(?<![\w/]))(?:\/[\w.{}-]+)+/

/** Finds the prefix of every path: as the document states it, or as its transcripts show. */
export function basePathOf(blocks: readonly Block[], mentions: readonly Mention[]): BasePath | undefined {
  const firsts = new Set(mentions.filter(({ kind }) => kind !== 'transcript').map(({ path }) => shapeOfPath(path)))
  const candidates = blocks.flatMap((block) =>
    block.kind === 'code'
      ? [{ text: block.text.trim(), line: block.line, sentences: [], block }]
      : statementsIn([block]),
  )
  for (const statement of candidates) {
    const { block } = statement
    const text = block.kind === 'code' ? statement.text.slice(0, 200) : plainOf(statement)
    const isAlone =
      /^\S+$/.test(text) &&
      (SAYS_BASE.test(`${block.labels[0] ?? block.section.title}`) ||
        (text.startsWith('http') && ASKS_WHERE.test(block.section.title)) ||
        /\/(?:api|v\d+)\/?$/.test(text))
    const said = SAYS_BASE.exec(text)
    const isRoot = /(?:https?:\/\/|\})\S*\/(?:api|v\d+)\/?(?:$|[\s.,;)])/.test(text)
    if ((!said && !isAlone && !isRoot) || routesIn(text).length > 0) continue
    const written = ADDRESS.exec(text.slice(said?.index))?.[0] ?? ADDRESS.exec(text)?.[0]
    const path = written && addressOf(written)?.path
    if (
      !path ||
      path === '/' ||
      isParameter(path) ||
      firsts.has(shapeOfPath(path)) ||
      /\b(?:docs?|documentation|spec\w*|swagger|openapi)\b/i.test(path)
    )
      continue
    for (const sentence of statement.sentences) sentence.settle()
    return { path: path.replace(/\/$/, ''), quote: statement }
  }
  return shownBase(mentions)
}

/** Whether a mention has the whole address: it is a transcript, or it names the host. */
const isCall = ({ kind, hasHost }: Mention): boolean => kind === 'transcript' || hasHost

/** The steps that a call's path has before that of a defined endpoint. */
function shownBase(mentions: readonly Mention[]): BasePath | undefined {
  const defined = new Set(mentions.flatMap((mention) => (isCall(mention) ? [] : shapeOfPath(mention.path))))
  for (const { kind, path, line } of mentions.filter(isCall)) {
    const segments = segmentsOf(path)
    const length = segments.findIndex((_, index) =>
      shapesFitting(segments.slice(index)).some((shape) => defined.has(shape)),
    )
    const base = segments.slice(0, length)
    const fits = kind === 'transcript' ? !base.some(isParameter) : base.every(isVersion)
    if (length > 0 && fits) return { path: `/${base.join('/')}`, quote: { text: path, line } }
  }
  return undefined
}
