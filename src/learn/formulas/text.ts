import { isScalar } from '../../base/json.js'
import { quoted } from '../../infer/names.js'
import { mayHoldSecret, namesSecret } from '../traffic/secrets.js'
import { distinct, lookDrawn } from '../traffic/values.js'
import { type Atom, type Expression, expression, isMadeBy, type Sample, type Scope } from './formula.js'

/** One way to write an atom as text. */
interface Source {
  readonly text: string
  readonly atom: Atom | undefined
  readonly texts: readonly string[]
}

type Piece = { readonly literal: string } | { readonly source: Source } | { readonly random: number }

const slug = (text: string): string =>
  text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-') ?? ''

const FORMS: readonly (readonly [write: (text: string) => string, apply: (text: string) => string])[] = [
  [(text) => text, (text) => text],
  [(text) => `${text}.lower()`, (text) => text.toLowerCase()],
  [(text) => `${text}.upper()`, (text) => text.toUpperCase()],
  [(text) => `slug(${text})`, slug],
]

const LONGEST = 400
const MOST_SEARCHED = 40

/** Text that is put together from other values, such as an address or `owner/name`. */
export function textFormula(all: readonly Sample[], scope: Scope): Expression | undefined {
  const samples = [...new Map(all.map((sample) => [sample.value, sample])).values()].slice(0, MOST_SEARCHED)
  const texts = samples.flatMap(({ value }) => (typeof value === 'string' && value.length <= LONGEST ? [value] : []))
  if (texts.length < samples.length || namesSecret(scope.path.at(-1) ?? '')) return undefined
  const isOne = new Set(all.map(({ record, seen }) => record ?? seen)).size === 1
  const pieces = piecesOf(texts, sourcesFor(samples, texts, scope), isOne || texts.length > 1)
  const sources = pieces?.flatMap((piece) => ('source' in piece ? [piece.source] : [])) ?? []
  // The samples that were passed over may show the same text beside other values.
  const holds = sources.every(
    ({ atom }) =>
      !atom ||
      all.every(
        (sample) => atom.read(sample) === atom.read(samples.find(({ value }) => value === sample.value) ?? sample),
      ),
  )
  if (!pieces || sources.length === 0 || !holds) return undefined
  const { privacy, study } = scope.evidence
  const literals = pieces.flatMap((piece) => ('literal' in piece ? [piece.literal] : []))
  const isMade = texts.length > 1 || isMadeBy(all, scope)
  const isAddress = sources[0]?.atom === undefined || texts[0]?.startsWith('/')
  if (!(isMade || isAddress) || literals.some((text) => privacy.isPersonal([], text) || mayHoldSecret(text)))
    return undefined
  if (sources.every(({ atom }) => !atom) && texts.length === 1 && pieces.every((piece) => !('random' in piece)))
    return undefined
  const isRandom = pieces.some((piece) => 'random' in piece)
  const says = `built from ${distinct(sources.map(({ atom }) => atom?.text ?? 'the service’s address')).join(' and ')}`
  const timing = isRandom || sources.some(({ atom }) => atom?.isAtCreation) ? 'create' : 'read'
  const formulaOf = (some: readonly Piece[]): Expression => ({
    ...expression(some.map(textOf).join(' + '), says, timing),
    madeUp: isRandom ? {} : undefined,
  })
  if (timing === 'read' || !scope.hoist || !texts.every((text) => text.startsWith(study.origin)))
    return formulaOf(pieces)
  // No stored value may depend on the address, so only the rest is stored.
  const rests = all.map((sample) => ({ ...sample, value: String(sample.value).slice(study.origin.length) }))
  return expression(`origin + ${scope.hoist([...scope.path, 'path'], rests, formulaOf(pieces.slice(1)))}`, says)
}

const textOf = (piece: Piece): string =>
  'literal' in piece ? quoted(piece.literal) : 'source' in piece ? piece.source.text : `random(${piece.random})`

/** The atoms that stand somewhere in every text, those that cover the most first. */
function sourcesFor(samples: readonly Sample[], texts: readonly string[], { atoms, evidence }: Scope): Source[] {
  const sources = atoms.flatMap((atom) => {
    const values = samples.map((sample) => atom.read(sample))
    if (!values.every((value) => isScalar(value) && typeof value !== 'boolean' && value !== '')) return []
    const [plain, isText] = [values.map(String), values.every((value) => typeof value === 'string')]
    // A short value that never varies would be found by chance.
    const isTelling =
      distinct(plain).length > 1 ||
      (isText ? (plain[0]?.length ?? 0) > 2 : /^(id|number|index)$/.test(atom.name) || Number(plain[0]) > 99)
    const forms = isText ? FORMS : [[(text: string) => `string(${text})`, String] as const]
    const written = forms.map(([write, apply]) => ({ text: write(atom.text), atom, texts: plain.map(apply) }))
    const form = written.find((one) => one.texts.every((text, index) => text !== '' && texts[index]?.includes(text)))
    return isTelling && form ? [form] : []
  })
  const lengthOf = (source: Source): number => source.texts.reduce((sum, { length }) => sum + length, 0)
  // The first few records have the same ids as numbers. Where a record has both, people are shown the number.
  const isId = ({ atom }: Source): number => Number(atom?.name === 'id')
  const origin = { text: 'origin', atom: undefined, texts: texts.map(() => evidence.study.origin) }
  return [origin, ...sources.sort((a, b) => lengthOf(b) - lengthOf(a) || isId(a) - isId(b))]
}

/** Cuts all texts at once into sources, literal text that they share, and runs that look random. */
function piecesOf(texts: readonly string[], sources: readonly Source[], mayBeRandom: boolean): Piece[] | undefined {
  const failed = new Set<string>()
  const from = (places: readonly number[]): Piece[] | undefined => {
    const rests = texts.map((text, index) => text.slice(places[index]))
    if (rests.every((rest) => rest === '')) return []
    if (failed.has(places.join()) || failed.size > 2000) return undefined
    for (const [piece, taken] of choicesAt(rests, texts, places, sources, mayBeRandom)) {
      const further = from(places.map((place, index) => place + (taken[index]?.length ?? 0)))
      const [next, ...others] = further ?? []
      if (!further) continue
      return next && 'literal' in next && 'literal' in piece
        ? [{ literal: piece.literal + next.literal }, ...others]
        : [piece, ...further]
    }
    failed.add(places.join())
    return undefined
  }
  return from(texts.map(() => 0))
}

function* choicesAt(
  rests: readonly string[],
  texts: readonly string[],
  places: readonly number[],
  sources: readonly Source[],
  mayBeRandom: boolean,
): Generator<[Piece, readonly string[]]> {
  const before = texts[0]?.slice(0, places[0]) ?? ''
  for (const source of sources) {
    if (!source.texts.every((text, index) => rests[index]?.startsWith(text))) continue
    const [first = ''] = source.texts
    const isApart = !/^[A-Za-z0-9]/.test(rests[0]?.slice(first.length) ?? '') || !/[A-Za-z0-9]$/.test(first)
    const isPlaced = !/^\d+$/.test(first) || /(^|[/#=_ -])$/.test(before)
    if (distinct(source.texts).length > 1 || (isApart && isPlaced)) yield [{ source }, source.texts]
  }
  const runs = rests.map((rest) => /^[A-Za-z0-9]*/.exec(rest)?.[0] ?? '')
  const length = runs[0]?.length ?? 0
  const isRandom = length >= 8 && runs.every((run) => run.length === length) && lookDrawn(runs)
  if (isRandom && mayBeRandom && (texts.length === 1 || distinct(runs).length > 1)) yield [{ random: length }, runs]
  const tokens = rests.map((rest) => /^(?:[A-Za-z]+|\d+|.)/su.exec(rest)?.[0] ?? '')
  if (tokens[0] && tokens.every((token) => token === tokens[0])) yield [{ literal: tokens[0] }, tokens]
}
