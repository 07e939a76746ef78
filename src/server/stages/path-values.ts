import type { Json } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import type { Resource } from '../../model/resources.js'
import { tryDecodePercent } from '../../wire/percent.js'
import { fromText } from '../../wire/text-value.js'
import type { PathParams } from './route.js'

/** A broken percent-encoding is left as it is, and so fits no record. */
export const decodePathValue = (written: string): string => tryDecodePercent(written) ?? written

/** The path's values by parameter, each of its field's type if it can be. */
export function pathValuesOf(
  { pathFields }: Endpoint,
  resource: Resource | undefined,
  params: PathParams,
): Map<string, Json> {
  const values = new Map<string, Json>()
  for (const [name, written] of params) {
    const text = decodePathValue(written)
    const schema = resource?.fields.get(pathFields.get(name) ?? '')?.schema
    values.set(name, schema ? fromText(text, schema.items ?? schema) : text)
  }
  return values
}
