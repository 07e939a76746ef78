import { jsonParser } from 'stream-json/core/parser.js'
import { Failure } from '../base/failure.js'
import { piecesOf } from './file-text.js'
import { LogBuilder } from './log-builder.js'

export const HOW_TO_RECORD =
  'Save a HAR file from the Network panel of a browser, or record one with "ninefold proxy CONTRACT URL --record FILE".'

/** The items of `log.entries`, one at a time, each with the name of the tool that saved it. */
export async function* savedEntries(file: string): AsyncGenerator<{ saved: unknown; creator: string }> {
  const tokenize = jsonParser({ packStrings: false, streamKeys: false, streamNumbers: false })
  const log = new LogBuilder()
  let [first, count] = ['', 0]
  const tokensOf = (piece: string): ReturnType<typeof tokenize> => {
    try {
      return tokenize(piece)
    } catch (cause) {
      const where = count > 0 ? `: it is damaged somewhere after entry ${count}` : ''
      throw new Failure(`${file} is not JSON${where}.`, HOW_TO_RECORD, { cause })
    }
  }
  for await (const piece of piecesOf(file)) {
    first ||= piece.trimStart().charAt(0)
    const tokens = tokensOf(piece)
    if (typeof tokens !== 'symbol') for (const token of tokens.values) log.take(token)
    count += log.finished.length
    for (const saved of log.finished.splice(0)) yield { saved, creator: log.creator }
  }
  if (first === '') throw new Failure(`${file} is empty.`, HOW_TO_RECORD)
  if (!log.isWhole && '{['.includes(first))
    throw new Failure(
      `${file} is cut short: its JSON stops ${count > 0 ? `after entry ${count}` : 'before its first entry ends'}.`,
      'Save or copy it again, and wait until that has finished.',
    )
  if (!log.hasEntries)
    throw new Failure(`${file} is JSON, but not a HAR file: it has no list at log.entries.`, HOW_TO_RECORD)
}
