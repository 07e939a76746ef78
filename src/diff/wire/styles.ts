import type { Content, Parameter } from '../../model/declared.js'
import type { Schema } from '../../model/schema.js'
import { propertiesOf, variantsOf } from '../../schema/flatten.js'
import { isFormType } from '../../wire/media-type.js'
import { quoted } from '../wording.js'
import { impliedType } from './values.js'

type Styled = Pick<Parameter, 'style' | 'explode' | 'mediaType'>

/** Describes how the values of a schema are written in a style. Styles that write them alike get the same words. */
export function showStyle({ mediaType, style, explode }: Styled, schema: Schema): string {
  const types = variantsOf(schema).map(impliedType)
  const [hasObjects, hasLists] = [types.includes('object'), types.includes('array')]
  if (mediaType !== undefined && mediaType !== 'text/plain') return mediaType
  if (!hasObjects && !hasLists) return style === 'label' || style === 'matrix' ? style : 'plain text'
  // A list in this style has commas either way.
  if (style === 'deepObject' || (style === 'simple' && !hasObjects)) return style
  // An exploded value has no delimiter.
  return explode ? `${style.endsWith('Delimited') ? 'form' : style}, exploded` : style
}

/** Says, for each field of a form whose `encoding` writes it in another way, how it does. */
export function encodingChanges(before: Content, after: Content): string[] {
  if (!isFormType(after.mediaType) || !(before.encoding || after.encoding)) return []
  const kept = [...propertiesOf(before.schema ?? {})].filter(([name]) => propertiesOf(after.schema ?? {}).has(name))
  return kept.flatMap(([name, schema]) => {
    const [was, is] = [before, after].map(({ encoding }) => {
      const { style, explode, contentType } = encoding?.get(name) ?? {}
      const mediaType = style === undefined && explode === undefined ? contentType : undefined
      return showStyle({ style: style ?? 'form', explode: explode ?? (style ?? 'form') === 'form', mediaType }, schema)
    })
    return was === is ? [] : [`the field ${quoted(name)} is now written as ${is} (was ${was})`]
  })
}

/** Whether a value may be an object, or a list of objects. */
export const holdsObjects = (schema: Schema): boolean =>
  variantsOf(schema).some((one) => [one, ...variantsOf(one.items ?? {})].map(impliedType).includes('object'))

/** Whether a body is a form in which each value is plain text. An object that is given no style is written as JSON. */
export function isFormOfTexts({ mediaType, schema = {}, encoding }: Content): boolean {
  const isText = ([name, field]: readonly [string, Schema]): boolean => {
    const { style, contentType } = encoding?.get(name) ?? {}
    return style !== undefined || (contentType === undefined && !holdsObjects(field))
  }
  return isFormType(mediaType) && [...propertiesOf(schema)].every(isText)
}
