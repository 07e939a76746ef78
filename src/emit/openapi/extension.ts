import { groupBy } from '../../base/group-by.js'
import { canonicalJson, type Json, type JsonObject, mapping, unlessEmpty } from '../../base/json.js'
import { innermost } from '../../load/tables/field-type.js'
import { EXACT, FILLED, SCHEMALESS } from '../../load/tables/policies.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { isOpen } from '../../model/open.js'
import { PARTS, type PartName } from '../../model/parts.js'
import { writtenPathFields } from '../../model/path-lookups.js'
import type { Shape } from '../../model/resources.js'
import type { Schema } from '../../model/schema.js'
import { Losses } from '../losses.js'
import { camelCase } from '../names.js'
import { authenticationSettings, roleRows, schemeRows } from '../tables/authentication.js'
import type { Cell, Row } from '../tables/cell.js'
import { effectRow } from '../tables/effects.js'
import { endpointSettings, endpointTemplates, replyTemplates } from '../tables/endpoint-settings.js'
import { endpointRow, parameterRows } from '../tables/endpoints.js'
import { errorMediaTypes, errorRows, errorTemplates } from '../tables/errors.js'
import { eventRow, eventSettings, eventTemplates } from '../tables/events.js'
import { limitSettings } from '../tables/limits.js'
import { fieldRow, moveRows, mustHoldRows, visibleIfRows } from '../tables/resources.js'
import type { Setting } from '../tables/scope.js'
import { ShapeMaker } from '../tables/shape-maker.js'
import { changeRows, versioningSettings, versionRows } from '../tables/versioning.js'
import { type Components, componentName } from './components.js'

const valuesOf = (row: Row): JsonObject =>
  mapping(Object.entries(row).map(([column, cell]) => [column, cell?.value])) ?? {}

const listOf = (rows: readonly Row[]): Json | undefined => unlessEmpty(rows.map(valuesOf))

/** Rows by the name in their first column. */
const byName = (rows: readonly Row[], column: string): JsonObject | undefined =>
  mapping(rows.map((row) => [String(row[column]?.value), valuesOf({ ...row, [column]: undefined })]))

const members = (settings: readonly Setting[]): JsonObject =>
  mapping(settings.map(({ name, value }) => [camelCase(name), value.value])) ?? {}

const compact = (object: JsonObject): JsonObject | undefined => mapping(Object.entries(object))

interface Entry {
  readonly appliesTo?: Cell
  readonly members: JsonObject
}

/** One mapping for each `appliesTo`, and a further one where a key would come twice, as `rate` can. */
function scopedMappings(entries: readonly Entry[]): Json | undefined {
  const groups = groupBy(entries, ({ appliesTo }) => canonicalJson(appliesTo?.value ?? null))
  const mappings = [...groups.values()].flatMap((group) => {
    const merged: JsonObject[] = []
    for (const { appliesTo, members } of group) {
      const index = merged.findIndex((one) => Object.keys(members).every((key) => !(key in one)))
      if (index < 0) merged.push({ appliesTo: appliesTo?.value, ...members })
      else merged[index] = { ...merged[index], ...members }
    }
    return merged
  })
  return mappings.length > 1 ? mappings : mappings[0]
}

const settingEntries = (settings: readonly Setting[]): Entry[] =>
  settings.map((setting) => ({ ...setting, members: members([setting]) }))

const renamedInPath = (endpoint: Endpoint): JsonObject | undefined =>
  mapping([...writtenPathFields(endpoint)].filter(([name, field]) => name !== field))

/** The `x-ninefold` of an operation. One that only OpenAPI describes has none. */
export function operationExtension(contract: Contract, endpoint: Endpoint): JsonObject | undefined {
  const { declared, does, request, response, access, inputFields } = endpoint
  const { method, path, description, ...row } = endpointRow(contract, endpoint)
  // The operation's own `security` says that much, unless no scheme is there for the others to name.
  const isInSecurity = !isOpen(access) && access.anyone && contract.authentication.schemes.length > 0
  const roles = isInSecurity ? undefined : row.roles
  const none = (payload: Endpoint['request']): string | undefined => (payload.kind === 'none' ? 'none' : undefined)
  const isPlain =
    declared && isOpen(does) && request.kind !== 'shape' && response.kind !== 'shape' && response.kind !== 'file'
  if (isPlain) return compact(valuesOf({ roles, since: row.since }))
  return compact({
    ...valuesOf({ ...row, roles }),
    request: row.request?.value ?? none(request),
    response: row.response?.value ?? none(response),
    pathFields: renamedInPath(endpoint),
    inputFields: mapping(inputFields),
  })
}

/** The `x-ninefold` of the root. `unlisted` are the endpoints that have no operation in this document. */
export function rootExtension(
  contract: Contract,
  unlisted: readonly Endpoint[],
  components: Components,
): JsonObject | undefined {
  const { shapes, machines, events, versioning } = contract
  const rules: Record<Exclude<PartName, 'purpose'>, Json | undefined> = {
    resources: mapping([...shapes.values()].map((shape) => [shape.name, shapeEntry(contract, shape, components)])),
    states: mapping([...machines.values()].map((machine) => [machine.resource, listOf(moveRows(machine))])),
    endpoints: scopedMappings([
      ...settingEntries([...endpointSettings(contract), ...endpointTemplates(contract)]),
      ...replyTemplates(contract).map(({ appliesTo, value, mediaType }) => ({
        appliesTo,
        members: { replyBody: value.value, replyMediaType: mediaType },
      })),
      ...parameterEntries(contract),
    ]),
    authentication: compact({
      schemes: schemeEntries(contract),
      roles: mapping(
        roleRows(contract).map(({ role, description }) => [String(role?.value), description?.value ?? '']),
      ),
      ...members(authenticationSettings(contract)),
    }),
    events: compact({
      types: listOf(events.rules.filter(({ declared, when }) => !declared || !isOpen(when)).map(eventRow)),
      ...members([...eventSettings(events), ...eventTemplates(events)]),
    }),
    errors: scopedMappings([
      ...conditionEntries(contract),
      ...settingEntries([...errorTemplates(contract), ...errorMediaTypes(contract)]),
    ]),
    limits: scopedMappings(settingEntries(limitSettings(contract))),
    versioning: compact({
      ...members(versioningSettings(versioning)),
      versions: listOf(versionRows(versioning)),
      changes: listOf(changeRows(versioning)),
    }),
  }
  const parts = PARTS.flatMap(({ name }) => (name === 'purpose' ? [] : [[name, contract.parts[name]] as const]))
  return compact({
    ...mapping(parts.map(([name, { state }]) => [name, rules[name] ?? (state === 'none' ? 'none' : undefined)])),
    operations: unlessEmpty(
      unlisted.map((endpoint) => ({
        ...valuesOf(endpointRow(contract, endpoint)),
        ...compact({ pathFields: renamedInPath(endpoint) }),
      })),
    ),
    effects: listOf(contract.effects.map(effectRow)),
    prose: mapping(parts.map(([name, { prose }]) => [name, /^(none\.)?$/i.test(prose.trim()) ? undefined : prose])),
  })
}

/**
 * A shape's entry in `x-ninefold`. One that no table of fields can hold exactly names a schema, and its fields add only
 * their behaviour.
 */
function shapeEntry(contract: Contract, shape: Shape, components: Components): JsonObject {
  const losses = new Losses()
  const maker = new ShapeMaker(contract, losses)
  const tabular = maker.tabularShape({ ...shape, policies: EXACT })
  const common = {
    renamedFrom: shape.formerNames?.map(({ name }) => name),
    mustHold: listOf(mustHoldRows(shape)),
    visibleIf: unlessEmpty(visibleIfRows(shape).map(({ visibleIf }) => visibleIf?.value ?? null)),
    generated: shape.policies.missingValues === 'made up' || undefined,
    filled: shape.policies === FILLED || undefined,
    schemaless: shape.policies === SCHEMALESS || undefined,
    ...presentationKeys(shape),
    records: shape.firstRecords?.records,
  }
  if (losses.list().length === 0 && maker.madeShapes().length === 0) {
    return {
      description: shape.description,
      fields: byName([...tabular.fields.values()].map(fieldRow), 'field'),
      ...common,
    }
  }
  const fields = [...shape.fields.values()]
  const properties = new Map(
    fields
      .filter(({ name }) => !shape.presentation.nesting?.fields.has(name))
      .map((field): [string, Schema] => [
        field.name,
        { ...field.schema, default: field.default, description: field.description },
      ]),
  )
  const required = shape.schema.required?.filter((name) => properties.has(name))
  const schema: Schema = {
    ...shape.schema,
    properties,
    required,
    additionalProperties: shape.extensible ? undefined : false,
  }
  const rows = [...tabular.fields.values()].flatMap((field) => {
    const { field: name, type, serverSets, rules, fill } = fieldRow(field)
    const refers = innermost(field.schema).reference !== undefined
    return refers || serverSets || rules || fill
      ? [{ field: name, type: refers ? type : undefined, serverSets, rules, fill }]
      : []
  })
  return {
    schema: components.nameOf({ name: `${shape.name}Record`, schema }),
    fields: byName(rows, 'field'),
    ...common,
  }
}

function presentationKeys({ presentation: { nesting, links, embeds } }: Shape): JsonObject {
  const rows = [...embeds].map(
    ([name, { at: _, always, ...rest }]) => [name, { ...rest, always: always || undefined }] as const,
  )
  return { nesting: nesting?.holder, links: links.length > 0 ? links : undefined, embeds: mapping(rows) }
}

function parameterEntries(contract: Contract): Entry[] {
  return [...groupBy(parameterRows(contract), ({ endpoint }) => endpoint?.markdown).values()].map((rows) => ({
    appliesTo: rows[0].endpoint,
    members: {
      parameters: byName(
        rows.map(({ endpoint, ...row }) => row),
        'parameter',
      ),
    },
  }))
}

/** The schemes' entries in `x-ninefold`, with only what OpenAPI's security schemes cannot say. */
function schemeEntries(contract: Contract): JsonObject | undefined {
  const entries = schemeRows(contract).map(({ scheme, kind, where, lifetime, records }): [string, Json | undefined] => {
    const hasPrefix = kind?.value === 'API key' && String(where?.value).includes(': ')
    const isBeyond = hasPrefix || kind?.value === 'JWT' || kind?.value === 'not shown'
    return [
      componentName(String(scheme?.value)),
      compact(
        valuesOf({
          kind: isBeyond ? kind : undefined,
          where: hasPrefix ? where : undefined,
          records,
          lifetime: lifetime?.value === 'not shown' ? undefined : lifetime,
        }),
      ),
    ]
  })
  return mapping(entries)
}

function conditionEntries(contract: Contract): Entry[] {
  return [...groupBy(errorRows(contract), ({ appliesTo }) => appliesTo?.markdown).values()].map((errors) => ({
    appliesTo: errors[0].appliesTo,
    members: { conditions: errors.map(({ row }) => valuesOf(row)) },
  }))
}
