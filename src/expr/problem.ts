import type { Position } from '../base/position.js'
import type { Expression } from '../model/expression.js'

/** A stretch of an expression's text, as offsets. */
export interface Span {
  readonly start: number
  readonly end: number
}

/** What is wrong with an expression in any place. All but `never-matches` keep it from running. */
export interface Problem {
  readonly code: 'expression-syntax' | 'expression-name' | 'expression-type' | 'never-matches'
  readonly message: string
  readonly hint: string
  readonly span: Span
}

export const isFatal = ({ code }: Problem): boolean => code !== 'never-matches'

export function positionIn({ text, at }: Expression, { start, end }: Span): Position {
  const lines = text.slice(0, start).split('\n')
  const column = (lines.length === 1 ? at.column : 1) + (lines.at(-1) as string).length
  return { file: at.file, line: at.line + lines.length - 1, column, length: Math.max(1, end - start) }
}
