import type { Faker } from '@faker-js/faker'
import { lazy } from '../../base/memo.js'
import type { Random } from '../../base/random.js'
import { requireNow } from '../../base/require.js'

let source: Random | undefined

/** An instance of our own, since the library's shared one may be seeded by the tests that run the mock. */
const instance = lazy((): Faker => {
  // The package's main entry loads every language, and takes four times as long.
  const { faker } = requireNow('@faker-js/faker/locale/en') as { faker: Faker }
  const randomizer = { next: () => (source as Random).fraction(), seed() {} }
  return new (faker.constructor as typeof Faker)({ locale: faker.rawDefinitions, randomizer })
})

/** The faker library, drawing on `random` until this is next called. It is loaded at its first use. */
export function fakerFor({ random, now }: { readonly random: Random; readonly now: number }): Faker {
  source = random
  instance().setDefaultRefDate(now)
  return instance()
}
