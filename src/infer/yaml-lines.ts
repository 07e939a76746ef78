import { entriesOf, isList, isObject, isScalar, type Json, type JsonObject } from '../base/json.js'
import type { Path } from '../base/pointer.js'
import { writeYaml } from '../load/yaml/write-yaml.js'

// YAML for a person to read, with comments, which a library's writer cannot place.

const WIDTH = 120

/** The comment that stands above the value at a path, if there is one. */
type CommentAt = (path: Path) => string | undefined

const NO_COMMENTS: CommentAt = () => undefined

/** A comment that starts a topic among an overlay's actions. */
export const titleLine = (title: string): string => `  # ${`--- ${title} `.padEnd(WIDTH - 4, '-')}`

export function comment(text: string, indent: string): string[] {
  const room = WIDTH - indent.length - 2
  const lines = text.replace(/[\s\p{Cc}]+/gu, ' ').match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'g')) ?? []
  return lines.map((line) => `${indent}# ${line}`)
}

const below =
  (commentAt: CommentAt, step: string | number): CommentAt =>
  (path) =>
    commentAt([step, ...path])

function holdsComment(value: Json, commentAt: CommentAt): boolean {
  const members =
    commentAt === NO_COMMENTS ? [] : isList(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : []
  return members.some(
    ([step, member]) => commentAt([step]) !== undefined || holdsComment(member, below(commentAt, step)),
  )
}

/** An object as lines of YAML. A value stays on one line wherever it fits, and has no comment inside. */
export function blockLines(object: JsonObject, indent: string, commentAt: CommentAt = NO_COMMENTS): string[] {
  return entriesOf(object).flatMap(([key, value]) => {
    const [above, inside] = [
      comment(commentAt([key]) ?? '', indent),
      commentAt === NO_COMMENTS ? commentAt : below(commentAt, key),
    ]
    const start = `${indent}${flow(key)}:`
    const line = `${start} ${flow(value, 'alone')}`
    if ((line.length <= WIDTH && !holdsComment(value, inside)) || typeof value !== 'object' || value === null)
      return [...above, line]
    if (isList(value) && value.every(isScalar)) return [...above, start, ...filled(flow(value), `${indent}  `)]
    return [
      ...above,
      start,
      ...(isList(value) ? itemLines(value, `${indent}  `, inside) : blockLines(value, `${indent}  `, inside)),
    ]
  })
}

/** A long list of names, over as few lines as will hold it. */
function filled(list: string, indent: string): string[] {
  const lines = list.match(new RegExp(`\\S.{0,${WIDTH - indent.length - 2}}(,(?= )|$)|\\S.*?(,(?= )|$)`, 'g')) ?? []
  return lines.map((line) => `${indent}${line}`)
}

function itemLines(items: readonly Json[], indent: string, commentAt: CommentAt): string[] {
  return items.flatMap((item, index) => {
    const [above, inside] = [comment(commentAt([index]) ?? '', indent), below(commentAt, index)]
    const line = `${indent}- ${flow(item, 'alone')}`
    if ((line.length <= WIDTH && !holdsComment(item, inside)) || !isObject(item)) return [...above, line]
    const lines = blockLines(item, `${indent}  `, inside)
    const first = lines.findIndex((one) => !one.trimStart().startsWith('#'))
    return [...above, ...lines.with(first, `${indent}- ${lines[first]?.trimStart()}`)]
  })
}

/** A value as one line of YAML. `place` matters because text needs quotes more often inside brackets than alone. */
export function flow(value: Json, place: 'alone' | 'inside' = 'inside'): string {
  if (isList(value)) return `[${value.map((item) => flow(item)).join(', ')}]`
  if (isObject(value)) {
    const members = entriesOf(value).map(([key, member]) => `${flow(key)}: ${flow(member)}`)
    return members.length > 0 ? `{ ${members.join(', ')} }` : '{}'
  }
  const text =
    place === 'alone' ? writeYaml(value).trimEnd() : writeYaml([value], { flowLevel: 0 }).trimEnd().slice(1, -1)
  return typeof value === 'string' && (text.includes('\n') || text.includes("''")) ? JSON.stringify(value) : text
}
