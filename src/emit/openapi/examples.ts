import type { Json } from '../../base/json.js'
import { Random } from '../../base/random.js'
import type { Definition } from '../../model/schema.js'
import { generate } from '../../schema/generate.js'
import { validate } from '../../schema/validate.js'
import { isShapeView } from '../describe/views.js'

/** Fixed, like the seed, so that the same contract always gives the same file. */
const NOW = Date.UTC(2026, 0, 15, 9, 30)

/** A schema's own examples. A shape has none, so it gets one that is made up, and valid. */
export function examplesOf(definition: Definition): readonly Json[] | undefined {
  const { schema } = definition
  if (!isShapeView(definition)) return schema.examples
  const example = generate(schema, { random: Random.seeded(definition.shape.name), now: NOW, optional: true })
  return validate(schema, example).length === 0 ? [example] : undefined
}
