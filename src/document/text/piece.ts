/** A stretch of a document as its syntax shows it, before anything is known of its meaning. */
export interface Piece {
  /** An `entry` is an item of a list, or a row of a table. */
  readonly kind: 'heading' | 'text' | 'entry' | 'code'
  /** The text, with no markup other than backticks. A row's cells are joined by ` | `. */
  readonly text: string
  readonly line: number
  /** The level of a heading. */
  readonly level?: number
  /** How many lists it stands in. */
  readonly depth: number
  /** Identifies a list or a table: all its entries have the same object. */
  readonly group?: object
  /** The cells of a row. A column with no title has the title `''`. */
  readonly cells?: readonly { readonly column: string; readonly text: string }[]
}

/** The level of a line that only looks like a heading, such as one in bold. */
export const MINOR_LEVEL = 7

/** The level of a line such as "Response:", which says what follows and names no subject. */
export const LABEL_LEVEL = 8

const LABEL_WORD =
  /^(?:an?|the|and|or|of|on|in|for|with|http|json|api|curl|shell|examples?|samples?|requests?|responses?|repl(?:y|ies)|bod(?:y|ies)|payloads?|query|string|path|ur[il]|route|(?:param|arg)(?:eter|ument)?s?|headers?|returns?|errors?|failure|success(?:ful|es)?|attributes?|fields?|properties|methods?|usage|notes?|results?|input|output|content|codes?|status(?:es)?|data|form|schema|required|optional|definition|description|call|possible|model|filters?|constraints|validation|rules|[1-5](?:\d\d|xx)|ok|created|accepted|no|not|found|bad|unauthorized|forbidden|conflict|unprocessable|entity)$/

export function isLabel(text: string): boolean {
  const words =
    text.length > 80
      ? []
      : (text
          .toLowerCase()
          .replace(/(?<=method\W{1,3})(?:get|post|put|patch|delete)$/, '')
          .replace(/\(.*\)/, '')
          .match(/[a-z\d]+/g) ?? [])
  return words.length > 0 && !text.includes('/') && words.every((word) => LABEL_WORD.test(word))
}

export const rowOf = (
  columns: readonly string[],
  texts: readonly string[],
): Pick<Piece, 'kind' | 'text' | 'cells'> => ({
  kind: 'entry',
  text: texts.join(' | '),
  cells: texts.map((text, index) => ({ column: (columns[index] ?? '').replaceAll('`', '').toLowerCase(), text })),
})
