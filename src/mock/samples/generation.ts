import { Random } from '../../base/random.js'
import type { Engine } from '../../engine/context.js'
import type { GenerateOptions } from '../../schema/samples/maker.js'
import { startOfDay } from '../../schema/samples/times.js'
import type { Exchange } from '../../server/exchange.js'
import type { MockOptions } from '../../server/options.js'
import type { Preference } from './preference.js'

/** The mock's options that bear on its sample replies. */
export type SampleOptions = Pick<MockOptions, 'dynamic' | 'ignoreExamples' | 'seed'>

/**
 * Settles how one sample reply is made, from the mock's options and the request's preference. With a seed, generated
 * data depends only on that seed, the method, the path and the day, so that the same request gets the same reply.
 */
export function generationFor(
  { random, clock }: Pick<Engine, 'random' | 'clock'>,
  { method, path }: Exchange,
  options: SampleOptions,
  preference: Preference | undefined,
): { preference: Preference; making: GenerateOptions } {
  const { ignoreExamples = false } = options
  const varied = preference?.dynamic ?? options.dynamic ?? false
  const seed = preference?.seed ?? (varied ? options.seed : ignoreExamples ? (options.seed ?? '') : undefined)
  return {
    preference: { ...preference, dynamic: varied || ignoreExamples },
    making:
      seed === undefined
        ? { random, now: clock.now(), varied }
        : { random: Random.seeded(`${seed} ${method} ${path}`), now: startOfDay(clock.now()), varied },
  }
}
