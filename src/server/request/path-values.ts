import type { Json } from '../../base/json.js'
import type { Contract } from '../../model/contract.js'
import type { Endpoint } from '../../model/endpoints.js'
import { fieldInPath } from '../../model/path-lookups.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { fromText, typesOf } from '../../wire/text-value.js'

/** Percent-decodes a value of the path. A broken encoding is left as it is, and so fits no record. */
export const decodePathValue = (written: string): string => tryDecodePercent(written) ?? written

/** The path's values by parameter, each of its field's type if it can be. Without a contract, all are text. */
export function pathValuesOf(
  endpoint: Endpoint,
  contract: Contract | undefined,
  params: PathParams,
): ReadonlyMap<string, Json> {
  if (params.size === 0) return params
  const values = new Map<string, Json>()
  for (const [name, written] of params) {
    const text = decodePathValue(written)
    const found = contract && fieldInPath(contract, endpoint, name)
    const schema = found?.field.schema
    const value = schema ? fromText(text, schema.items ?? schema) : text
    // A record has one address: `01` and `1e0` are not 1. OpenAPI's own parameters are read as they are declared.
    const isRespelt =
      schema &&
      found.shape.policies.paths === 'checked' &&
      typesOf(schema.items ?? schema).has('integer') &&
      String(value) !== text
    values.set(name, isRespelt ? text : value)
  }
  return values
}

export type PathParams = ReadonlyMap<string, string>
