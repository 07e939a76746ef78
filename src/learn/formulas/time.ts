import { showDuration } from '../../base/quantity.js'
import { plainName } from '../../base/words.js'
import { lastWrite } from '../history/knowledge.js'
import { distinct } from '../traffic/values.js'
import { type Expression, expression, type Sample, type Scope } from './formula.js'

const OF_WRITING = /updated|modified|changed|edited|^mtime$/
const MINUTE = 60_000

/** An expression for the present time, in the form of a value. */
export const nowLike = (value: Sample['value'], time = 'now'): string =>
  typeof value === 'number' && value > 1e11 ? `int(${time}) * 1000 + now.getMilliseconds()` : time

/** A time of creation, of the last write or of the reply, or one that is a fixed while after the creation. */
export function timeFormula(
  samples: readonly Sample[],
  { evidence: { times }, path, isField, atoms }: Scope,
): Expression | undefined {
  const timed = samples.flatMap((sample) => {
    const time = times.in(sample.value)
    return time === undefined ? [] : [{ ...sample, time }]
  })
  const [first] = timed
  if (!first || timed.length < samples.length) return undefined
  const now = nowLike(first.value)
  const isOfWriting = isField && OF_WRITING.test(plainName(path.at(-1) ?? ''))
  const [created, written] = [
    expression(now, 'the time of creation', 'create'),
    expression(now, 'the time of the last write', 'write'),
  ]
  const dated = timed.flatMap(({ made, ...rest }) => (made ? [{ ...rest, made: made.entry }] : []))
  const varies = distinct(timed.map(({ time }) => time)).length > 1
  if (dated.length === 0) return varies && isField ? (isOfWriting ? written : created) : undefined
  if (isOfWriting && dated.every(({ time, made, seen }) => times.isDuring(time, made, seen.entry))) return written
  if (dated.every(({ time, made }) => times.isDuring(time, made)))
    return isField ? created : expression(now, 'the time')
  if (
    dated.every(
      ({ time, record, seen }) => record && times.isDuring(time, (lastWrite(record, seen.index)?.seen ?? seen).entry),
    )
  )
    return written
  if (dated.every(({ time, seen }) => times.isDuring(time, seen.entry))) return expression(now, 'the time of the reply')
  const lifetime = atoms.find((atom) =>
    timed.every((sample) => {
      const seconds = atom.read(sample)
      return (
        typeof seconds === 'number' &&
        seconds > 5 &&
        sample.made &&
        times.isDuring(sample.time - seconds * 1000, sample.made.entry)
      )
    }),
  )
  if (lifetime)
    return expression(
      nowLike(first.value, `now + duration(string(${lifetime.text}) + 's')`),
      `${lifetime.text} seconds after the creation`,
      isField ? 'create' : 'read',
    )
  const wait = Math.round(((dated[0]?.time ?? 0) - times.skew - (dated[0]?.made.ended ?? 0)) / MINUTE) * MINUTE
  const isLater = wait > 0 && (varies || /expir|until|valid|due/i.test(path.at(-1) ?? ''))
  return isLater && dated.every(({ time, made }) => times.isDuring(time - wait, made))
    ? expression(
        nowLike(first.value, `now + duration('${wait / MINUTE}m')`),
        `${showDuration(wait)} after the creation`,
        isField ? 'create' : 'read',
      )
    : undefined
}
