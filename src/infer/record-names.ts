import { plainName } from '../base/words.js'
import type { Schema } from '../model/schema.js'
import type { Family } from './collections.js'
import type { Fields } from './fields.js'
import type { Inputs } from './inputs.js'
import { member, quoted } from './names.js'
import type { Operation } from './operation.js'
import { ownerOf } from './parents.js'
import { fieldsIn, hasProperties, propertyNamed, typeOf } from './schemas.js'

const isText = (schema: Schema): boolean => typeOf(schema) === 'string'

/**
 * Proposes the fields that show the `{owner}` of `/repos/{owner}/{repo}`, since a client builds that path from the
 * reply. Where a create has no owner in its path, it is `me`.
 */
export function proposeOwner(fields: Fields, { home }: Family, [field]: readonly string[], key: string): void {
  const owner = ownerOf(home)
  if (!owner || field === undefined || fieldsIn(home.record).has(field)) return
  fields.add(field, { default: 'me' })
  const holder = propertyNamed(home.record, [plainName(owner.name)], hasProperties)
  const login = holder && propertyNamed(holder.schema, ['login', 'username', 'slug', 'name'], isText)
  if (holder && login)
    fields.add(holder.name, { serverSets: `{${quoted(login.name)}: ${member('self', field)}}` }, 'recomputed')
  const whole = propertyNamed(home.record, ['fullname', 'fullpath'], isText)
  if (whole && !fields.has(whole.name) && isText(fieldsIn(home.record).get(key) ?? {}))
    fields.add(whole.name, { serverSets: `${member('self', field)} + '/' + ${member('self', key)}` }, 'recomputed')
}

/** A `name` that no request has is the user name by which paths know the record. */
export function proposeName(fields: Fields, { home }: Family, key: string, { onCreate, onChange }: Inputs): void {
  const name = propertyNamed(home.record, ['name'], isText)?.name
  const isFree = name !== undefined && !fields.has(name) && !onCreate.has(name) && !onChange.has(name)
  if (isFree && /^(username|login)$/.test(plainName(key)) && onCreate.get(key) === 'required')
    fields.add(name, { serverSets: member('self', key) }, 'recomputed')
}

const saysItExists = ({ declared }: Operation): boolean =>
  /already|exists|duplicate|taken|unique/i.test(
    declared.responses.find(({ status }) => status === '409')?.description ?? '',
  )

/** Where the server makes the key, a create whose 409 says that the record exists means its name. */
export function proposeUniqueName(
  fields: Fields,
  { home }: Family,
  parentFields: readonly string[],
  { onCreate }: Inputs,
): void {
  const isConflicting = home.uses.some(({ kind, operation }) => kind === 'create' && saysItExists(operation))
  const name = propertyNamed(home.record, ['username', 'email', 'slug', 'name'], isText)?.name
  const { id } = fields
  if (!isConflicting || name === undefined || id === undefined || onCreate.has(id) || fields.distinctBy) return
  if (!onCreate.has(name) || fields.has(name)) return
  if (parentFields.length === 0) fields.add(name, {}, 'unique')
  else fields.distinguish([name, ...parentFields], `has(${member('self', name)}) && ${member('self', name)} != ''`)
  fields.evidence.push(`Its create declares a 409 for a record that exists, so ${name} is taken to be unique.`)
}
