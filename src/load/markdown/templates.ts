import { messageOf } from '../../base/failure.js'
import { nearest } from '../../base/nearest.js'
import type { Position } from '../../base/position.js'
import { isJsonType } from '../../wire/media-type.js'
import type { Report } from '../diagnostics/report.js'
import { type Cell, meansAll, sliceCell } from '../tables/cell.js'
import { type ShapeTable, TEMPLATE_KINDS, type TemplateBlock } from '../tables/tables.js'
import { parseWrittenJson } from '../tables/values.js'
import { readWord, wordFor } from '../tables/words.js'
import type { Fence } from './blocks.js'

export type TemplateHeading = Pick<TemplateBlock, 'kind' | 'for' | 'mediaType' | 'at'>

/**
 * Reads a heading such as `List body`, `List body for Order`, `Error body as application/problem+json`, or
 * `Reply body for GET /health as text/plain`.
 */
export function readTemplateHeading(report: Report, whole: Cell): TemplateHeading | undefined {
  const atEnd = /(?<=^reply body .*) as ([\w.-]+\/[\w.+-]+):?$/i.exec(whole.text)
  const title = atEnd ? sliceCell(whole, 0, atEnd.index) : whole
  const match =
    /^(.*?)(?: template)?(?:(?<=(?:error|reply) body) as ([\w.-]+\/[\w.+-]+))?(?:,? for (.+?)| \(for (.+)\))?:?$/di.exec(
      title.text,
    )
  const name = match?.[1] ?? ''
  if (!wordFor(name, TEMPLATE_KINDS) && !nearest(name, TEMPLATE_KINDS)) return undefined
  const kind = readWord(report, sliceCell(title, 0, name.length), TEMPLATE_KINDS, 'the name of a template')
  const range = match?.indices?.[3] ?? match?.indices?.[4]
  const target = range && sliceCell(title, ...range)
  return (
    kind && {
      kind,
      for: target && !meansAll(target) ? target : undefined,
      mediaType: atEnd?.[1] ?? match?.[2],
      at: title.at,
    }
  )
}

export const mayBeTemplate = ({ language }: Fence): boolean => /^(|json\w*|js|javascript|text)$/.test(language)

export function readTemplate(
  report: Report,
  heading: TemplateHeading,
  fence: Pick<Fence, 'text' | 'at'> & Partial<Pick<Fence, 'language'>>,
): TemplateBlock | undefined {
  const { text } = fence
  const isPlainText = heading.kind === 'Reply body' && heading.mediaType !== undefined && !isJsonType(heading.mediaType)
  if (isPlainText && fence.language === 'text') return { ...heading, json: text.replace(/\n$/, ''), at: fence.at }
  try {
    return { ...heading, json: parseWrittenJson(text), at: placeIn(fence, text.length - text.trimStart().length) }
  } catch (error) {
    const bare = /(?<=[:[,]\s{0,80})\$\{/.exec(
      text.replace(/"(?:[^"\\\n]|\\.)*"?/g, (string) => '"'.repeat(string.length)),
    )
    const [reason = '', offset = '0'] = messageOf(error).split(/(?: in JSON)? at position (\d+)|, (?:\.\.\.)?"/)
    const hint = bare
      ? 'Put each expression in a string, as "${items}". It keeps its own type.'
      : 'JSON has double quotes, no comments and no comma before a closing bracket.'
    return report.add(
      'bad-template',
      placeIn(fence, bare?.index ?? Number(offset)),
      `This template is not JSON: ${reason.charAt(0).toLowerCase()}${reason.slice(1)}.`,
      hint,
    )
  }
}

function placeIn({ text, at }: Pick<Fence, 'text' | 'at'>, offset: number): Position {
  const lines = text.slice(0, offset).split('\n')
  const column = (lines.length === 1 ? at.column : 1) + (lines.at(-1)?.length ?? 0)
  return { file: at.file, line: at.line + lines.length - 1, column }
}

/** The resource that a heading such as `Records of Server` names. */
export const readRecordsHeading = (title: Cell): Cell | undefined =>
  /^records of \S/i.test(title.text) ? sliceCell(title, 'records of '.length, /:$/.exec(title.text)?.index) : undefined

/** Reads the block of JSON that holds a resource's first records. */
export function readRecords(report: Report, fence: Fence): ShapeTable['records'] {
  try {
    return { json: parseWrittenJson(fence.text), at: placeIn(fence, 0) }
  } catch (error) {
    const offset = /at position (\d+)/.exec(messageOf(error))?.[1] ?? 0
    const hint = 'JSON has double quotes, no comments and no comma before a closing bracket.'
    return report.add('bad-record', placeIn(fence, Number(offset)), 'These records are not JSON.', hint)
  }
}
