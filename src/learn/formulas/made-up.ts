import { groupBy } from '../../base/group-by.js'
import { quoted } from '../../infer/names.js'
import { distinct, lookDrawn, UUID } from '../traffic/values.js'
import { type Expression, expression, type Sample, type Scope } from './formula.js'

const madeUp = (text: string, says: string, form: Expression['madeUp'] = {}): Expression => ({
  ...expression(text, says, 'create'),
  madeUp: form,
})

export const ANY_VALUE: Expression = madeUp('any()', 'set by the service, in a way that the traffic does not explain')

/** Text that the service makes up: a UUID, a secret, or random characters after a prefix. */
export function madeUpFormula(samples: readonly Sample[], { evidence, path, isField }: Scope): Expression | undefined {
  const texts = distinct(samples.map(({ value }) => value)).filter((value) => typeof value === 'string')
  const isSecret = texts.some((text) => evidence.privacy.isSecret(path.at(-1) ?? '', text))
  const isSteady = [...groupBy(samples, ({ record, seen }) => record ?? seen).values()].every(([first, ...rest]) =>
    rest.every(({ value }) => value === first.value),
  )
  if (texts.length === 0 || !isSteady || !(isSecret || lookDrawn(texts))) return undefined
  if (texts.every((text) => UUID.test(text))) return madeUp('uuid()', 'a UUID', { format: 'uuid' })
  if (texts.every((text) => text.startsWith('whsec_'))) return madeUp('webhookSecret()', 'a secret for signing')
  // What looks like a prefix in a single secret may be a part of it.
  const form = isSecret && texts.length < 2 ? /^([a-z]{1,4}_|)([\w-]+)$/ : /^((?:[A-Za-z]{1,12}[_-]){0,2})([\w-]+)$/
  const parts = texts.map((text) => form.exec(text) ?? [])
  const [[, prefix = '', rest = ''] = []] = parts
  const isOfOneForm =
    parts.every(([, start, end]) => start === prefix && end?.length === rest.length) && !/^masked-/.test(prefix)
  const characters = CHARACTERS.find((set) => parts.every(([, , end = '']) => new RegExp(`^[${set}]+$`).test(end)))
  if (!isOfOneForm || characters === undefined)
    return isField ? { ...ANY_VALUE, says: 'made up by the service' } : madeUp('random(32)', 'made up')
  const says = `${rest.length} random characters${prefix && ` after ${prefix}`}`
  if (characters === 'a-z0-9' || !isField)
    return madeUp(`${prefix && `${quoted(prefix)} + `}random(${rest.length})`, says)
  // A few values need not show every character, so only hexadecimal digits are taken for all that there are.
  return madeUp('any()', says, {
    allowedValues: `/^${prefix}[${characters === '0-9a-f' ? characters : 'A-Za-z0-9_-'}]{${rest.length}}$/`,
  })
}

const CHARACTERS = ['0-9a-f', 'a-z0-9', 'A-Za-z0-9_-']

/**
 * A number that counts the records, in the whole service or below each parent. An id need only rise, since a service
 * may draw several kinds of id from one counter.
 */
export function sequenceFormula(
  samples: readonly Sample[],
  isId: boolean,
  parentField: string | undefined,
): Expression | undefined {
  const numbered = [...groupBy(samples, ({ record }) => record).values()]
    .flatMap(([{ record, value }, ...rest]) => {
      const isSteady = rest.every((later) => later.value === value)
      return record
        ? [
            {
              record,
              number: isSteady && /^\d+$/.test(String(value)) ? Number(value) : Number.NaN,
              isText: typeof value === 'string',
            },
          ]
        : []
    })
    .sort((a, b) => a.record.first.index - b.record.first.index)
  const made = numbered.filter(({ record }) => record.created)
  if (numbered.some(({ number }) => Number.isNaN(number)) || (!isId && made.length < 2)) return undefined
  const counts = (run: typeof made): boolean =>
    run.every(({ number }, index) => index === 0 || number === (run[index - 1]?.number ?? 0) + 1)
  const write = (text: string): string => (numbered[0]?.isText ? `string(${text})` : text)
  const groups = [...groupBy(made, ({ record }) => record.parent).values()]
  const isBelowParent =
    parentField !== undefined &&
    groups.every((run) => counts(run) && (run[0].number === 1 || !run[0].record.parent?.created))
  if (isBelowParent && !isId && groups.some((run) => run.length > 1))
    return expression(write(`sequence(${parentField})`), 'counted below each parent', 'create')
  const start = (made[0]?.number ?? 1) - 1
  const text = write(start > 0 ? `sequence() + ${start}` : 'sequence()')
  if (isId) return madeUp(text, 'a number that rises')
  return counts(made) ? madeUp(text, 'a number that counts the records') : undefined
}
