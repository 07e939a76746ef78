import { isLabel, LABEL_LEVEL, MINOR_LEVEL, type Piece, rowOf } from './piece.js'

const RULE = /^[\s|+]*[-=~_*]{3,}[-=~_*+|:\s]*$/
const BULLET = /^\s*(?:[-*+•o]|\(?(?:\d{1,2}|[a-z])[.)])\s+/
const NUMBERED = /^(?:(?:part|section) )?(\d+(?:\.\d+)*)[.):]?\s+(?=\p{L})/iu
const JSON_START = /^\s*(?:\{\s*(?:$|["'.}]|\w+:)|\[\s*(?:$|[{"\]]))/
const TRANSCRIPT = /^\s*(?:\$ |curl |HTTP\/\d|[A-Z]+ \S+ HTTP\/\d)/
const ROUTE = /^\s*(?:GET|POST|PUT|PATCH|DELETE)\s+\S*\//
/** An item with no bullet: an error's code or status, or a name, before the words about it. */
const BARE_ITEM = /^\s*(?:[A-Z][A-Z_]{3,} ?[(:—–-]|[45]\d\d:? +\D)|^\s+[a-z]\w*(?::| [—–-]) /
const ARROW = /->|→|=>/
/** Matches the gap between two columns. Two spaces after a full stop are a typing habit, and do not count. */
const GAP = /(?<![.!?]\s*)\s{2,}|\s{3,}|\t|\s+\|\s+(?=.*\|$)/g
const COLUMN_TITLE =
  /^(?:field|name|attribute|type|req(?:uired|d)?\.?\??|default|description|notes?|rules?|constraints?|method|path|purpose|status|http|code|error|meaning|when|from|to|trigger|action|parameter|event|limit|value|success|returns)$/i

const indentOf = (text: string): number => text.length - text.trimStart().length

function cellsIn(text: string, known: readonly number[] = []): { text: string; start: number }[] {
  const inner = text.replace(/^(\s*)\|/, '$1 ')
  const gaps = [...inner.slice(indentOf(inner), 1000).trimEnd().matchAll(GAP)]
  const found = [0, ...gaps.map(({ 0: gap, index }) => index + gap.length)].map((start) => start + indentOf(inner))
  const starts = found.length > known.length ? found : [...new Set([...found, ...known])].sort((a, b) => a - b)
  return starts.map((start, nth) => ({
    text: inner
      .slice(start, starts[nth + 1])
      .replace(/\|\s*$/, '')
      .trim(),
    start,
  }))
}

const isRow = (text: string): boolean => cellsIn(text.replace(NUMBERED, '')).length > 1

/** Whether lines get their meaning from how they are laid out: as columns, or as JSON outside a code block. */
export function isLaidOut(text: string): boolean {
  const lines = text.split('\n')
  return lines.some((line) => JSON_START.test(line)) || lines.filter(isRow).length > 1
}

/** Cuts text with no markup into pieces. Set `titled` only for a whole document, since only that has headings. */
export function plainPieces(lines: readonly string[], line: number, depth: number, titled = false): Piece[] {
  return new PlainReader(lines, line, depth, titled).read()
}

class PlainReader {
  #next = 0
  /** The list or table that the last entry was in. */
  #table: { columns?: ReturnType<typeof cellsIn>; starts?: number[]; indent: number } | undefined

  constructor(
    private readonly lines: readonly string[],
    private readonly firstLine: number,
    private readonly depth: number,
    private readonly titled: boolean,
  ) {}

  read(): Piece[] {
    const pieces: Piece[] = []
    while (this.#next < this.lines.length) {
      const place = { line: this.firstLine + this.#next, depth: this.depth }
      if (this.#isBreak() || this.#takeColumns()) {
        this.#next++
        continue
      }
      const piece = this.#code() ?? this.#heading() ?? this.#entry() ?? this.#text()
      if (piece.kind !== 'entry') this.#table = undefined
      pieces.push({ ...place, ...piece })
    }
    return pieces
  }

  #at(ahead = 0): string {
    return this.lines[this.#next + ahead] ?? ''
  }

  #isBreak(ahead = 0): boolean {
    return this.#at(ahead).trim() === '' || RULE.test(this.#at(ahead))
  }

  /** This line, and those after it for as long as they go on with it. */
  #takeWhile(goesOn: (text: string) => boolean): string[] {
    const start = this.#next++
    while (!this.#isBreak() && goesOn(this.#at())) this.#next++
    return this.lines.slice(start, this.#next)
  }

  #takeColumns(): boolean {
    const cells = cellsIn(this.#at())
    // Titles in lower case could be a field's row, unless one of them could be nothing else.
    const isPlainly = cells.some(({ text }) => /^(?:http|meaning|field)$/i.test(text))
    const titles = cells.filter(({ text }) => COLUMN_TITLE.test(text) && (isPlainly || /^\p{Lu}/u.test(text)))
    const isUnderlined = /^\s*-{2,}(?:\s+-{2,})+\s*$/.test(this.#at(1))
    const isHeader = cells.length > 1 && (isUnderlined || titles.length * 2 > cells.length)
    if (isHeader) this.#table = { columns: cells, indent: indentOf(this.#at()) }
    return isHeader
  }

  #code(): Omit<Piece, 'line' | 'depth'> | undefined {
    if (TRANSCRIPT.test(this.#at())) return { kind: 'code', text: this.#takeWhile(() => true).join('\n') }
    if (!JSON_START.test(this.#at())) return undefined
    const balanceOf = (text: string): number => (text.match(/[{[]/g)?.length ?? 0) - (text.match(/[}\]]/g)?.length ?? 0)
    let open = balanceOf(this.#at())
    const goesOn = (text: string): boolean => {
      const wasOpen = open > 0
      open += balanceOf(text)
      return wasOpen
    }
    return { kind: 'code', text: this.#takeWhile(goesOn).join('\n') }
  }

  #heading(): Omit<Piece, 'line' | 'depth'> | undefined {
    const text = this.#at()
      .trim()
      .replace(/^=+\s*|\s*=+$/g, '')
    const level = this.titled && text.length <= 80 && this.#isBreak(-1) ? this.#levelOf(text) : undefined
    const isOwnLabel = text.endsWith(':') && isLabel(text) && this.depth === 0
    if (level === undefined && !isOwnLabel) return undefined
    this.#next++
    return { kind: 'heading', text, level: level ?? LABEL_LEVEL }
  }

  #levelOf(text: string): number | undefined {
    const number = NUMBERED.exec(text)
    const title = text.slice(number?.[0].length)
    if (ROUTE.test(text) || ARROW.test(text) || /[.,;]$/.test(text) || isRow(title) || !/^\p{Lu}/u.test(title))
      return undefined
    const isUnderlined = RULE.test(this.#at(1))
    const isCapitals = !/\p{Ll}/u.test(title.replace(/\(.*\)/, ''))
    const standsOut = isUnderlined || this.#isBreak(1) || indentOf(this.#at(1)) > indentOf(this.#at())
    if (number && (isCapitals || standsOut)) return 1 + (number[1]?.split('.').length ?? 1)
    if (isUnderlined) return this.#at(1).includes('=') ? 2 : 3
    if (isCapitals) return indentOf(this.#at()) === 0 ? 3 : 4
    const isShort = title.split(' ').length <= 6 && !/:./.test(title) && (!title.endsWith(':') || !title.includes(' '))
    return standsOut && isShort ? (isLabel(title) ? LABEL_LEVEL : MINOR_LEVEL) : undefined
  }

  #entry(): Omit<Piece, 'line'> | undefined {
    const first = this.#at()
    const [indent, bullet] = [indentOf(first), BULLET.exec(first)?.[0]]
    const isTerm = /^\s*[a-z]\S*(?: \(.*\))?$/.test(first) && indentOf(this.#at(1)) > indent && !this.#isBreak(1)
    // A long name leaves only one space before the next column, which the row above shows.
    const above =
      this.#table?.starts?.slice(1).filter((start) => first[start - 1] === ' ' && /\S/.test(first[start] ?? '')) ?? []
    const isTabular =
      !bullet &&
      (isRow(first) || (above.length > 0 && indent === this.#table?.indent && /^\s*\w+_\w+ /.test(first))) &&
      (ROUTE.test(first) ? this.#table?.columns !== undefined : !ARROW.test(first))
    const isItem = BARE_ITEM.test(first) && [1, 2, -1, -2].some((ahead) => BARE_ITEM.test(this.#at(ahead)))
    if (!bullet && !isTabular && !isTerm && !isItem && !ROUTE.test(first) && !(ARROW.test(first) && this.#startsLine()))
      return undefined
    this.#table ??= { indent }
    const depth = this.depth + (indent > this.#table.indent + 1 ? 2 : 1)
    const cells = isTabular
      ? cellsIn(first, above)
      : [{ text: first.slice(bullet?.length).trim() + (isTerm ? ':' : ''), start: indent }]
    const goesOn = (text: string): boolean =>
      indentOf(text) > indent &&
      !BULLET.test(text) &&
      !JSON_START.test(text) &&
      !ROUTE.test(text) &&
      (indentOf(text) >= (cells[1]?.start ?? Infinity) - 1 || (!ROUTE.test(first) && !isRow(text)))
    const more = this.#takeWhile(goesOn).slice(1)
    const group = this.#table
    group.starts = cells.map(({ start }) => start)
    if (!isTabular) return { kind: 'entry', text: [cells[0]?.text, ...more].join('\n'), depth, group }
    const columns = group.columns ?? cells
    const texts = columns.map((): string[] => [])
    for (const { text, start } of [...cells, ...more.flatMap((text) => cellsIn(text))])
      texts[
        Math.max(
          0,
          columns.findLastIndex((column) => column.start <= start + 1),
        )
      ]?.push(text)
    return {
      ...rowOf(
        group.columns?.map(({ text }) => text) ?? [],
        texts.map((parts) => parts.join(' ')),
      ),
      depth,
      group,
    }
  }

  /** Whether an arrow stands among the line's first words, as it does in a list of transitions. */
  #startsLine(): boolean {
    return /^\s*(?:\S+\s+){0,3}\S*(?:->|→|=>)/.test(this.#at())
  }

  #text(): Omit<Piece, 'line' | 'depth'> {
    const goesOn = (text: string): boolean =>
      !isRow(text) &&
      ![BULLET, JSON_START, TRANSCRIPT].some((start) => start.test(text)) &&
      !this.#startsLine() &&
      !(/[.:]$/.test(this.#at(-1).trim()) && (ROUTE.test(text) || /^\s*\p{Lu}[\w ]{0,24}:/u.test(text)))
    return { kind: 'text', text: this.#takeWhile(goesOn).join('\n').trim() }
  }
}
