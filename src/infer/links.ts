import type { Schema } from '../model/schema.js'
import { propertiesOf } from '../schema/flatten.js'
import { ANYTHING } from '../schema/members.js'
import type { Collection } from './collections.js'
import type { Inputs } from './inputs.js'
import { allows, describedAs, fieldsIn, typeOf } from './schemas.js'

const OWN_ADDRESS = /^(?:@id|(?:self|api|resource|html|web)?_?(?:url|uri|href)|self(?:_?link)?|permalink)$/i

const holdsAddress = (schema: Schema): boolean =>
  typeOf(schema) === 'string' && allows(schema, 'http://127.0.0.1:4010/a/1')

/** The members that hold a record's own address. A `url` that clients send, as a webhook's, is theirs. */
export function linksIn({ record }: Collection, { onCreate, onChange }: Inputs): string[] {
  return [...fieldsIn(record)].flatMap(([name, schema]) => {
    const isSent =
      (onCreate.has(name) || onChange.has(name)) &&
      !/^self|\bapi\b|this (resource|record)/i.test(`${name} ${describedAs(schema)}`)
    if (OWN_ADDRESS.test(name)) return !isSent && holdsAddress(schema) ? [name] : []
    const self = /^_?links$/.test(name) ? propertiesOf(schema).get('self') : undefined
    if (self && holdsAddress(self)) return [`${name}.self`]
    return self && holdsAddress(propertiesOf(self).get('href') ?? ANYTHING) ? [`${name}.self.href`] : []
  })
}
