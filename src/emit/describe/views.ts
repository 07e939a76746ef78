import { lazy, memo, remember } from '../../base/memo.js'
import { programFor } from '../../expr/programs.js'
import { innermost } from '../../load/tables/field-type.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import { expandedSchema, expansionOf, mayExpand, targetOf } from '../../model/expansion.js'
import { type Field, isHidden, isServerOwned, isShown, type Shape } from '../../model/resources.js'
import type { Definition, Schema } from '../../model/schema.js'
import { type Member, membersIn } from '../../model/versions.js'
import { shapeSchema, useOfExpanded, type View } from '../../schema/shape-schema.js'
import { pascalCase } from '../names.js'

/** Each use of a shape, and what it adds to the shape's name. */
const SUFFIXES = {
  reply: '',
  'first reply': 'Created',
  event: 'InEvent',
  part: 'Part',
  stored: 'Record',
  whole: 'Input',
  replacement: 'Replacement',
  patch: 'Patch',
} as const

export type Use = keyof typeof SUFFIXES

interface ViewOptions {
  readonly use: Use
  /** The version to show. Without it, the newest. */
  readonly version?: string
  readonly closed?: boolean
  /** Fields that the client need not send, because the path or `Sets` gives them. */
  readonly given?: readonly string[]
}

/** A shape in one of its uses, under a name of its own: `Order`, `OrderInput`, `OrderPatch`. */
export interface ShapeView extends Definition {
  readonly shape: Shape
  /** A suffix that tells this view from another of the same name: its version, or `strict`. */
  readonly variant: string
}

/** A schema that knows which field it was made from, wherever and under whichever name it appears. */
interface FieldSchema extends Schema {
  /** The field's qualified name, such as `Order.lines`. */
  readonly field: string
  /** A later version removed the field, and an expression stands in for it. */
  readonly standIn?: boolean
  /** Whether `null` clears the field, as it does an optional one in a patch. */
  readonly clearable?: boolean
}

export const isShapeView = (definition: Definition): definition is ShapeView => 'shape' in definition

/** The preferred names for a definition, best first. */
export const namesFor = (definition: Definition): [string, ...string[]] =>
  isShapeView(definition) ? [definition.name, `${definition.name}${pascalCase(definition.variant)}`] : [definition.name]

export const isFieldSchema = (schema: Schema): schema is FieldSchema => 'field' in schema

export const fieldSchema = (shape: Shape, field: Field, schema: Schema = field.schema): FieldSchema => ({
  ...schema,
  field: `${shape.name}.${field.name}`,
  at: field.at,
})

const views = memo((_: Shape) => new Map<string, ShapeView>())

/** The view of a shape for one use and version. Uses that come to the same schema share one view. */
export function viewOf(contract: Contract, shape: Shape, asked: ViewOptions): ShapeView {
  const viewing = plainest(contract, shape, asked)
  const { use, given, version } = viewing
  return remember(views(shape), JSON.stringify(viewing), () => {
    // Built on demand, since a shape may contain itself.
    const build = lazy(() => objectSchema(contract, shape, viewing))
    return {
      name: `${shape.name}${SUFFIXES[use]}${given.length > 0 ? `For${given.map(pascalCase).join('And')}` : ''}`,
      shape,
      variant: version ?? (viewing.closed ? 'strict' : ''),
      get schema(): Schema {
        return build()
      },
    }
  })
}

const mustBeSent = (field: Field | undefined): boolean =>
  field?.required === true && field.default === undefined && !isServerOwned(field)

function plainest(
  contract: Contract,
  shape: Shape,
  { use, version, closed = false, given = [] }: ViewOptions,
): ViewOptions & { given: string[] } {
  const { changes, versions } = contract.versioning
  const shapes = shapesWithin(contract, shape)
  const fields = shapes.flatMap((one) => [...one.fields.values()])
  const isVersioned =
    version !== versions.at(-1)?.name &&
    changes.some((change) => mayExpand(contract, shape) || shapes.some(({ name }) => name === change.shape))
  const needless = given.filter((name) => use !== 'patch' && mustBeSent(shape.fields.get(name)))
  const isSentAsShown =
    !closed &&
    !mayExpand(contract, shape) &&
    needless.length === 0 &&
    !isVersioned &&
    fields.every((field) => field.default === undefined && !isServerOwned(field) && !isHidden(field))
  const whole = isSentAsShown ? 'reply' : 'whole'
  const uses: Record<Use, Use> = {
    reply: 'reply',
    event: mayExpand(contract, shape) ? 'event' : 'reply',
    part: 'part',
    'first reply': fields.some((field) => isShown(field, true) && !isShown(field, false)) ? 'first reply' : 'reply',
    stored: fields.some(isHidden) || mayExpand(contract, shape) ? 'stored' : 'reply',
    whole,
    replacement: movesByUpdate(contract, shape) ? 'replacement' : whole,
    patch: 'patch',
  }
  return { use: uses[use], version: isVersioned ? version : undefined, closed, given: needless }
}

const movesByUpdate = ({ machines }: Contract, { name }: Shape): boolean =>
  machines.get(name)?.transitions.some(({ move }) => move === 'update') ?? false

/** A shape, and each that its fields hold, however deep. */
function shapesWithin(contract: Contract, outermost: Shape): Shape[] {
  const shapes = new Set([outermost])
  for (const shape of shapes) {
    for (const { schema } of shape.fields.values()) {
      const inner = shapeOf(contract, innermost(schema))
      if (inner) shapes.add(inner)
    }
  }
  return [...shapes]
}

function objectSchema(contract: Contract, shape: Shape, viewing: ViewOptions): Schema {
  const object = viewing.use === 'stored' ? storedSchema(shape) : servedSchema(contract, shape, viewing)
  const members = membersIn(contract, shape, viewing.version)
  const properties = [...(object.properties ?? [])].flatMap(([name, schema]): [string, Schema][] => {
    const shown = memberSchema(contract, shape, name, members.get(name) as Member, schema, viewing)
    return shown ? [[name, shown]] : []
  })
  return { ...object, properties: new Map(properties) }
}

function servedSchema(contract: Contract, shape: Shape, { use, version, closed = false, given }: ViewOptions): Schema {
  const view = { use: use === 'replacement' ? 'whole' : use, version, closed } as View
  const schema = shapeSchema(contract, shape, view, new Set(given))
  return schema.ref?.schema ?? schema
}

function storedSchema({ fields, description, at }: Shape): Schema {
  const all = [...fields.values()]
  return {
    type: 'object',
    properties: new Map(all.map((field) => [field.name, { ...field.schema, description: field.description }])),
    required: all.filter(({ required }) => required).map(({ name }) => name),
    description,
    at,
  }
}

/** The schema of one member of a view. It is undefined in a request for a field that a client cannot set. */
function memberSchema(
  contract: Contract,
  shape: Shape,
  name: string,
  member: Member,
  schema: Schema,
  viewing: ViewOptions,
): FieldSchema | undefined {
  const { use } = viewing
  const isRequest = use === 'whole' || use === 'replacement' || use === 'patch'
  if (!('field' in member)) {
    const type = withViews(contract, programFor(contract, member.was).schema, viewing)
    return { ...type, readOnly: isRequest, field: `${shape.name}.${name}`, standIn: true, at: member.was.at }
  }
  const { field } = member
  const moves = field.rules.has('state') && use !== 'whole' && movesByUpdate(contract, shape)
  if (isRequest && isServerOwned(field) && !moves) return undefined
  const target =
    isRequest || use === 'stored' || expansionOf(contract, field) === 'never' ? undefined : targetOf(contract, field)
  const record =
    target && viewOf(contract, target, { use: useOfExpanded(contract, field, use), version: viewing.version })
  const value = record
    ? { ...expandedSchema(contract, field, { ref: record }), description: field.description }
    : withViews(contract, schema, viewing)
  const shown = fieldSchema(shape, field, value)
  return { ...shown, readOnly: undefined, clearable: use === 'patch' && !field.required }
}

/** The schema, with a view in the place of each shape that it names. */
function withViews(contract: Contract, schema: Schema, viewing: ViewOptions): Schema {
  const shape = shapeOf(contract, schema)
  const use = viewing.use === 'replacement' ? 'whole' : viewing.use
  const inner = { ...viewing, use, given: [] }
  if (shape) return { ...schema, ref: viewOf(contract, shape, inner) }
  // A patch replaces a list whole.
  if (schema.items) {
    return { ...schema, items: withViews(contract, schema.items, use === 'patch' ? { ...inner, use: 'whole' } : inner) }
  }
  const values = schema.additionalProperties
  return values ? { ...schema, additionalProperties: withViews(contract, values, inner) } : schema
}
