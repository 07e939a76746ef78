import { type Json, own } from '../../base/json.js'
import type { Endpoint } from '../../model/endpoints.js'
import { flatten } from '../../schema/flatten.js'
import { fromText } from '../../wire/text-value.js'
import { resourceOf } from '../exchange/schemas.js'
import type { Run } from '../run/run.js'
import { isAtRecord, type Level, levelsOf } from '../safety/addresses.js'
import { type Effect, effectOf, isReading } from '../safety/effects.js'
import { kindsOfLevel, kindsOfName } from './kinds.js'
import type { Need } from './matching.js'
import { mayBorrow } from './order.js'
import { statedValues } from './stated-values.js'

/** A parameter of a path, with the values that the user or the contract gives for it. */
export interface PathNeed extends Need {
  readonly given: Json | undefined
  readonly stated: readonly Json[]
  /** Whether it is a choice from a list, and so names no record. */
  readonly isChoice: boolean
}

/** How one endpoint uses one level of its path. */
export interface LevelUse {
  readonly endpoint: Endpoint
  readonly level: Level
  readonly effect: Effect
  readonly needs: readonly PathNeed[]
  readonly isLast: boolean
  /** Whether the level is the record that the request is about, and not its parent. */
  readonly isTarget: boolean
  /** Whether it may name a record that the run did not make. */
  readonly mayBeForeign: boolean
}

export function usesOf(run: Run, endpoint: Endpoint): LevelUse[] {
  const { stated } = run
  const effect = effectOf(stated, endpoint)
  return levelsOf(stated, endpoint).map((level, index, levels) => {
    const kinds = kindsOfLevel(stated, level)
    const isLast = index === levels.length - 1
    const isTarget = isLast && isAtRecord(stated, endpoint)
    const needs = level.names.map((name) =>
      needOf(run, endpoint, name, name === level.names.at(-1) ? kinds : kindsOfName(name)),
    )
    const mayBeForeign =
      isReading(effect) ||
      (effect.kind === 'create' && !effect.mayAct && !isTarget && mayBorrow(run, kinds, level.pattern))
    return { endpoint, level, effect, needs, isLast, isTarget, mayBeForeign }
  })
}

function needOf({ stated, options }: Run, endpoint: Endpoint, name: string, kinds: Need['kinds']): PathNeed {
  const parameter = endpoint.declared?.parameters.find((one) => one.in === 'path' && one.name === name)
  const field = resourceOf(stated, endpoint)?.fields.get(endpoint.pathFields.get(name) ?? '')
  const schema = parameter?.schema ?? field?.schema ?? {}
  const given = own(options.params ?? {}, name)
  return {
    name,
    schema,
    description: parameter?.description ?? flatten(schema).description ?? '',
    kinds,
    given: given === undefined ? undefined : fromText(String(given), schema),
    stated: statedValues(schema, parameter?.examples.map(({ value }) => value) ?? []),
    isChoice: flatten(schema).enum !== undefined,
  }
}
