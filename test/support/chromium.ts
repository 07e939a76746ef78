import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))

/** The browser for the console's tests, if there is one. */
export const chromiumPath =
  process.env.NINEFOLD_TEST_CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find((path) => existsSync(path))

/** In CI the tests run even so, and fail. */
export const leavesOutBrowser = chromiumPath === undefined && process.env.CI !== 'true'
