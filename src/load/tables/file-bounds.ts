import { isList } from '../../base/json.js'
import { parseSize } from '../../base/quantity.js'
import type { FileBounds } from '../../model/schema.js'
import type { Report } from '../diagnostics/report.js'
import type { Cell } from './cell.js'

const RANGE = /^([^/]*?) ?(?:\.\.\.?|…) ?([^/]*)$/
const MEDIA_TYPE = /^[a-z\d][\w!#$&^.+-]*\/(?:\*|[a-z\d][\w!#$&^.+-]*)$/
const ANY_TYPE = /^(?:any|\*\/\*)$/

/** Reads the `Allowed values` of a file: a range of sizes, media types, or both. */
export function readFileBounds(report: Report, { text, value, at }: Cell): FileBounds | undefined {
  const refuse = (message: string): undefined =>
    report.add(
      'bad-value',
      at,
      message,
      'For a file, write sizes and media types, as in `..10 MiB; image/*, application/pdf`.',
    )
  // A comma before three digits is part of a number.
  const items = (isList(value) ? value.join(';') : text).split(/;|,(?!\d{3})/).map((item) => item.trim())
  const [range, second] = items.filter((item) => RANGE.test(item))
  if (second !== undefined) return refuse(`"${second}" is a second range of sizes.`)
  const types = items.filter((item) => item !== range && item !== '').map((item) => item.toLowerCase())
  const odd = types.find((type) => !MEDIA_TYPE.test(type) && !ANY_TYPE.test(type))
  if (odd !== undefined) return refuse(`"${odd}" is neither a range of sizes nor a media type.`)
  const written = RANGE.exec(range ?? '')?.slice(1) ?? []
  const [least, most] = written.map((size) => (size === '' ? undefined : (parseSize(size) ?? Number.NaN)))
  if (range !== undefined && ((least ?? most) === undefined || [least, most].some(Number.isNaN)))
    return refuse(`"${range}" is not a range of sizes.`)
  if (least !== undefined && most !== undefined && least > most) return refuse(`No size is in the range ${range}.`)
  const isAnyType = types.length === 0 || types.some((type) => ANY_TYPE.test(type))
  return { least, most, types: isAnyType ? undefined : [...new Set(types)] }
}
