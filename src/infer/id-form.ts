import type { Json } from '../base/json.js'
import type { Schema } from '../model/schema.js'
import { quoted } from './names.js'
import { allows, exampleOf, isNumeric, mainOf } from './schemas.js'

interface Form {
  readonly expression: string
  /** Values of this form, by which to try it against a schema. */
  readonly values: readonly string[]
  readonly reason: string
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i
const uuids = ['0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d']
const randoms = (length: number, prefix = ''): string[] => ['a', 'z', '0'].map((one) => prefix + one.repeat(length))

/**
 * An expression for ids that both the field and the path parameter allow. There is none for a pattern that only a
 * generator can meet.
 */
export function idForm(
  field: Schema,
  parameter: Schema,
  shown: Json | undefined,
): Pick<Form, 'expression' | 'reason'> | undefined {
  const schemas = [mainOf(field), mainOf(parameter)]
  const least = Math.max(1, ...schemas.map(({ minimum }) => Math.ceil(Number(minimum ?? 1))))
  const counted = least > 1 ? `sequence() + ${least - 1}` : 'sequence()'
  if (isNumeric(field))
    return [least, least + 1].every((value) => allows(field, value))
      ? { expression: counted, reason: 'it is a number' }
      : undefined
  if (isNumeric(parameter))
    return allows(field, String(least))
      ? { expression: `string(${counted})`, reason: 'the path takes a number' }
      : undefined
  const example = exampleOf(field) ?? shown ?? exampleOf(parameter)
  const length = Math.max(schemas[0]?.minLength ?? 0, Math.min(16, ...schemas.map(({ maxLength }) => maxLength ?? 16)))
  const forms: (Form | false | undefined)[] = [
    schemas.some(({ format }) => /uuid|guid/i.test(format ?? '')) && {
      expression: 'uuid()',
      values: uuids,
      reason: 'its format is uuid',
    },
    schemas.some(({ format }) => /^u?int/.test(format ?? '')) && {
      expression: 'string(sequence())',
      values: ['1'],
      reason: 'its format is a number’s',
    },
    typeof example === 'string' && formLike(example),
    schemas.every(({ pattern }) => !pattern) && {
      expression: `random(${length})`,
      values: randoms(length),
      reason: 'no form is given',
    },
  ]
  const isAllowed = (value: string): boolean => allows(field, value) && allows(parameter, value)
  return forms.filter((form) => typeof form === 'object').find(({ values }) => values.every(isAllowed))
}

function formLike(example: string): Form | undefined {
  const reason = `like the example ${example.slice(0, 40)}`
  if (UUID.test(example)) return { expression: 'uuid()', values: uuids, reason }
  if (/^[1-9]\d*$/.test(example)) {
    const start = 10 ** (Math.min(example.length, 15) - 1)
    return {
      expression: start > 10 ? `string(sequence() + ${start})` : 'string(sequence())',
      values: [String(start + 1)],
      reason,
    }
  }
  const [, prefix = '', rest = ''] = /^((?:[A-Za-z]{1,12}[_-]){0,2})([A-Za-z0-9]{3,64})$/.exec(example) ?? []
  if (rest === '' || (prefix === '' && !/\d/.test(rest))) return undefined
  const length = Math.max(rest.length, 12)
  return { expression: `${prefix && `${quoted(prefix)} + `}random(${length})`, values: randoms(length, prefix), reason }
}
