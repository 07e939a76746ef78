import type { Path } from '../../base/pointer.js'
import { type Contract, shapeOf } from '../../model/contract.js'
import { type Endpoint, nameOf } from '../../model/endpoints.js'
import { type Field, isOpenIn, type Shape } from '../../model/resources.js'
import type { Refusal } from '../exchange/verdict.js'

// A field's cell that is "not shown" may hide any rule, so nothing is claimed that such a rule could upset.

/** Whether a field may be the server's own. Nothing is then sent for it, and any value of its type will do. */
export const mayBeServersOwn = (field: Field): boolean =>
  isOpenIn(field, 'rules') && !isOpenIn(field, 'required') && (!field.required || field.default !== undefined)

const shapeIn = (contract: Contract, { schema }: Field): Shape | undefined => shapeOf(contract, schema.items ?? schema)

/** The refusals that the open cells of a request's fields could explain. */
export function refusalsForOpenCells(contract: Contract, endpoint: Endpoint, shape: Shape | undefined): Refusal[] {
  const fields = [...(shape?.fields.values() ?? [])].flatMap((field) => [
    field,
    ...(shapeIn(contract, field)?.fields.values() ?? []),
  ])
  const errors = [
    ...(fields.some(({ openCells }) => openCells) ? ['invalid'] : []),
    ...(fields.some((field) => isOpenIn(field, 'rules')) ? ['duplicate'] : []),
  ]
  const claim = { check: 'valid_request_refused', subject: nameOf(endpoint), optional: true } as const
  return errors.map((error) => ({ ...claim, error, why: 'a field’s rules are not shown' }))
}

/** The fields that lead to a place in a request, the outermost first. */
export function fieldsAlong(contract: Contract, shape: Shape | undefined, path: Path): Field[] {
  const [name, ...rest] = path.filter((step) => typeof step === 'string')
  const field = name === undefined ? undefined : shape?.fields.get(name)
  return field ? [field, ...fieldsAlong(contract, shapeIn(contract, field), rest)] : []
}
