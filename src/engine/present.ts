import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  type MutableObject,
  own,
  setOwn,
  stringifyJson,
  unlessEmpty,
} from '../base/json.js'
import { memo, remember } from '../base/memo.js'
import type { Contract } from '../model/contract.js'
import { AS_STORED, nested } from '../model/presentation.js'
import { type Field, isHidden, isShown, type Resource, type Shape } from '../model/resources.js'
import { membersIn } from '../model/versions.js'
import { ANYTHING } from '../schema/members.js'
import { type View, within } from './audience/view.js'
import type { Context, Engine } from './context.js'
import { embedded } from './embed.js'
import { evaluate, withShownDerived } from './evaluate.js'
import { type Expanding, expanded } from './expand.js'
import { forShowing } from './hiding.js'
import { isDescribed, shownIn } from './members.js'
import { editShapes, shapesUnder, shapeWithin } from './nesting.js'
import { recordIn } from './selection.js'
import { isSetAside } from './set-aside.js'

/** How a record is shown. */
export interface PresentOptions extends Expanding {
  /** The resource, or another shape that has some of its fields. */
  readonly shape: Shape
  readonly version: string | undefined
  /** Whether this is the reply to `create`, which includes the `shown once` fields. */
  readonly first?: boolean
  /** Limits which of the shape's fields are shown. By default there is no limit. */
  readonly view?: View
  /** The embeds and references that the request asks for, each as its steps. Without it, no embed is shown. */
  readonly expansions?: readonly (readonly string[])[]
  /** The address of a record, for its `links`. */
  readonly addressOf?: (resource: Resource, record: JsonObject) => string | undefined
}

const derivedFor = (
  context: Context,
  source: Shape,
  record: JsonObject,
  { shape }: PresentOptions,
): Promise<JsonObject> => withShownDerived(context, source, record, new Set(shape.fields.keys()))

async function present(
  context: Context,
  source: Resource,
  record: JsonObject,
  showing: PresentOptions,
): Promise<JsonObject> {
  const shown: MutableObject = await project(
    context,
    source,
    await derivedFor(context, source, record, showing),
    showing,
  )
  const { links, embeds } = source.presentation
  const { expansions, addressOf, version, view = 'whole' } = showing
  for (const [name, embed] of expansions && view === 'whole' ? embeds : []) {
    const asked = expansions?.filter(([first]) => first === name) ?? []
    if (asked.length === 0 && !embed.always) continue
    // An embedded record embeds only what is asked for, or two that name each other would never end.
    const deeper = asked.map((steps) => steps.slice(1, DEEPEST_EXPANSION)).filter((steps) => steps.length > 0)
    const value = await embedded(context, source, record, embed, async (shape, other) => {
      const inner = await present(context, shape, other, {
        shape,
        version,
        addressOf,
        expansions: deeper.length > 0 ? deeper : undefined,
      })
      return shape.presentation.nesting ? nested(shape.presentation.nesting, inner) : inner
    })
    if (value !== undefined) setOwn(shown, name, value)
  }
  const address = links.length > 0 ? addressOf?.(source, record) : undefined
  return address === undefined
    ? shown
    : links.reduce<JsonObject>((all, link) => withMember(all, link.split('.'), address), shown)
}

const DEEPEST_EXPANSION = 4

function withMember(outer: Json | undefined, [name = '', ...rest]: readonly string[], value: Json): JsonObject {
  const object = isObject(outer) ? outer : {}
  return { ...object, [name]: rest.length === 0 ? value : withMember(own(object, name), rest, value) }
}

/**
 * A record as JSON text for a reply. The stored text is returned as it is wherever a client may see exactly that, since
 * parsing it costs more than all the rest.
 */
export function presentText(
  context: Context,
  resource: Resource,
  json: string,
  showing: PresentOptions,
): string | Promise<string> {
  if (isShownAsStored(context.engine, resource, showing)) return json
  return present(context, resource, recordIn(json), showing).then((shown) => stringifyJson(shown))
}

const asStored = memo((_: Engine) => memo((_: Shape) => new Map<string | undefined, boolean>()))

export function isShownAsStored(
  engine: Engine,
  resource: Shape,
  { shape, version, expansions }: PresentOptions,
): boolean {
  if (shape !== resource || expansions?.length || resource.presentation !== AS_STORED) return false
  const { contract, leftovers } = engine
  return remember(
    asStored(engine)(resource),
    version,
    () =>
      !leftovers.has(resource.name) &&
      [...shapesUnder(contract, resource)].every((each) => isPlain(contract, each, version)),
  )
}

function isPlain(contract: Contract, shape: Shape, version: string | undefined): boolean {
  const members = [...membersIn(contract, shape, version)]
  return (
    members.length === shape.fields.size &&
    members.every(
      ([name, member]) =>
        'field' in member &&
        member.field.name === name &&
        !isHidden(member.field) &&
        !isDescribed(contract, member.field.schema) &&
        !member.field.rules.has('derived') &&
        !member.field.rules.has('expanded'),
    )
  )
}

const hides = (field: Field | undefined, first: boolean | undefined): boolean =>
  field !== undefined && !isShown(field, first ?? false)

/**
 * The reference whose records a field is to show, if any. A `Response` that has no reference where the record has an
 * expanded one describes those records.
 */
function referenceToExpand(field: Field, stored: Field | undefined, { expansions }: PresentOptions): Field | undefined {
  const reference = (field.schema.items ?? field.schema).reference === undefined ? stored : field
  if (reference === undefined || (reference.schema.items ?? reference.schema).reference === undefined) return undefined
  return reference.rules.has('expanded') || expansions?.some(([first]) => first === field.name) ? reference : undefined
}

function withRecords(context: Context, reference: Field, held: Json, showing: PresentOptions): Promise<Json> {
  const { version, addressOf, expansions = [] } = showing
  const deeper = expansions.flatMap(([first, ...rest]) => (first === reference.name && rest.length > 0 ? [rest] : []))
  return expanded(context, reference, held, showing, (shape, record, inner) =>
    present(context, shape, record, { ...inner, shape, version, addressOf, expansions: unlessEmpty(deeper) }),
  )
}

/** Takes the members that a shape has in a version from `value`, whose fields are all derived already. */
export async function project(
  context: Context,
  source: Shape,
  value: JsonObject,
  showing: PresentOptions,
): Promise<JsonObject> {
  const { contract } = context
  const { shape, version, first, view = 'whole', callers, followed } = showing
  const inner: MutableObject = { ...value }
  const shown: MutableObject = {}
  for (const [name, member] of membersIn(contract, shape, version)) {
    if ('was' in member) {
      if (view === 'whole')
        setOwn(shown, name, await evaluate(forShowing(context), member.was, { shape: source, self: value }))
      continue
    }
    const { field } = member
    const inView = view === 'whole' ? view : view.get(field.name)
    if (!inView || hides(field, first) || hides(source.fields.get(field.name), first)) continue
    const [stored, nested] = [source.fields.get(field.name), shapeWithin(contract, field.schema)]
    const given = own(inner, field.name)
    // What the record's own field hides stays hidden, whatever type the shown field has.
    if (stored && typeof given === 'object' && (!nested || nested !== shapeWithin(contract, stored.schema)))
      setOwn(inner, field.name, shownIn(contract, stored, given, first ?? false))
    const reference = given === undefined || given === null ? undefined : referenceToExpand(field, stored, showing)
    if (reference) setOwn(inner, field.name, await withRecords(context, reference, given as Json, showing))
    if (nested) {
      await editShapes(contract, inner, field, async (_, object) => {
        const projected = await project(
          context,
          nested,
          { ...object },
          { shape: nested, version, first, view: inView, callers, followed },
        )
        for (const key of Object.keys(object)) delete object[key]
        for (const [key, each] of entriesOf(projected)) setOwn(object, key, each)
      })
    }
    const whole = own(inner, field.name)
    const held = nested || whole === undefined || whole === null ? whole : within(inView, whole)
    if (held !== undefined && (held !== null || shape === source || field.schema === ANYTHING))
      setOwn(shown, name, held)
    else if (field.schema.nullable && shape.policies.emptyValues === 'null') setOwn(shown, name, null)
  }
  if (shape.extensible && view === 'whole')
    for (const [name, held] of entriesOf(value))
      if (!source.fields.has(name) && !isSetAside(name)) setOwn(shown, name, held)
  return shown
}

/**
 * `self` for a template. The template names fields as the newest version does, while `${self}` is the record as an
 * older version shows it: the newest names are there, but are not written out.
 */
export const selfForTemplate = async (
  context: Context,
  source: Shape,
  record: JsonObject,
  showing: PresentOptions,
): Promise<JsonObject> =>
  projectForTemplate(context, source, await derivedFor(context, source, record, showing), showing)

/** As `selfForTemplate`, for a record whose fields are all derived already. */
export async function projectForTemplate(
  context: Context,
  source: Shape,
  record: JsonObject,
  showing: PresentOptions,
): Promise<JsonObject> {
  const shown = await project(context, source, record, showing)
  if (isPlain(context.contract, showing.shape, showing.version) || context.contract.versioning.changes.length === 0)
    return shown
  for (const [name, value] of entriesOf(await project(context, source, record, { ...showing, version: undefined }))) {
    if (!Object.hasOwn(shown, name)) Object.defineProperty(shown, name, { value, enumerable: false })
  }
  return shown
}
