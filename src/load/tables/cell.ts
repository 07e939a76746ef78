import { isList, isObject, type Json, stringifyJson } from '../../base/json.js'
import type { Position } from '../../base/position.js'

/** What is written in one cell of a table, or under one key of `x-ninefold`. */
export interface Cell {
  /** Without markup, and trimmed. */
  readonly text: string
  readonly at: Position
  /** Where the form has values of its own, as YAML does: a list need not be split, nor a default parsed. */
  readonly value?: Json
  /** Where an item or a member of `value` stands. */
  readonly placeOf?: (key: string | number) => Position
  /** Where markup was taken out: the stretches of `text`, in order. */
  readonly spans?: readonly Span[]
}

export interface Span {
  /** Where it starts in the cell's text. */
  readonly start: number
  /** Where it starts in the source, in columns from the cell's `at`. */
  readonly shift: number
  /** It stood in backticks, so it is literal. */
  readonly code: boolean
}

/** A cell that holds a ready value. A string is read as the same text would be in a table. */
export function valueCell(value: Json, at: Position, placeOf?: Cell['placeOf']): Cell {
  const text = isList(value) || isObject(value) ? stringifyJson(value) : String(value ?? '').trim()
  return { text, value, at, placeOf }
}
