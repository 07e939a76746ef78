import { nounOf, nounWords, plainName } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import type { Collection } from './collections.js'
import type { PathParameter } from './paths.js'
import { PARAMETER } from './paths.js'
import { allows, isKeyLike, isNumeric, mainOf, type Property, propertyNamed, typeOf } from './schemas.js'

// Names that mean the record's own field, so a parent's parameter is never matched to a field by one of them.
const OWN = /^(id|uuid|uid|sid|key|name|slug|code|number|type)$/

/** The field in which a record names the parent that a path parameter gives. */
export function parentProperty(parent: PathParameter, { record, key }: Collection): Property | undefined {
  const [name, noun] = [plainName(parent.name), nounOf(parent.after)]
  const names = OWN.test(name)
    ? [`${noun}${name}`, noun]
    : [name, ...(name === noun || name.endsWith('id') ? [`${noun}id`, noun] : [])]
  const others = names.filter((other) => !OWN.test(other) && other !== plainName(key?.name ?? ''))
  return propertyNamed(record, others, isKeyLike)
}

/** Whether a field can hold every value that a parameter allows. */
export function canHold(field: Schema, parameter: Schema): boolean {
  const [held, given] = [mainOf(field), mainOf(parameter)]
  if (held.enum) return given.enum?.every((value) => held.enum?.includes(value)) ?? false
  if (isNumeric(field)) return isNumeric(parameter)
  if (typeOf(field) !== 'string') return typeOf(field) === typeOf(parameter)
  const isNarrower = (['pattern', 'format', 'minLength'] as const).some((key) => held[key] && held[key] !== given[key])
  // Whatever the keywords, a field that takes any word and any number takes the ids that paths have.
  return !isNarrower || ['a', '1', 'Word-1'].every((value) => allows(field, value))
}

/** The name of a further field for a parent. It follows the path, since parameters are renamed down a subtree. */
export function parentFieldName({ name, after }: PathParameter): string {
  // With no noun before it, as the second of `/boards/{owner}/{board}`, it must not take the name of the first.
  const words = after === '' || isVersion(after) ? ['of', ...nounWords(name)] : ['in', ...nounWords(after)]
  return words.join('_').replace(/\W/g, '')
}

const isVersion = (segment: string): boolean => /^(api|v?\d[\w.-]*)$/.test(segment)

/** The `{owner}` of `/repos/{owner}/{repo}`: a first part of the key, which other paths have as a parent. */
export function ownerOf({ segments, parents, key }: Collection): PathParameter | undefined {
  const [only, other] = parents
  return key && !other && segments.at(-1) === PARAMETER && only?.after !== '' && !isVersion(only?.after ?? '')
    ? only
    : undefined
}
