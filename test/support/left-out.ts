import { leavesOutBrowser } from './chromium.js'

/** Vitest calls this at the end of a run. */
export function teardown() {
  if (leavesOutBrowser)
    console.warn(`Left out: the console's tests in a browser.
To run them too, put Chromium on PATH, or set NINEFOLD_TEST_CHROMIUM to it.`)
  if (process.env.NINEFOLD_TEST_POSTGRES) return
  console.warn(`Left out: every test on PostgreSQL (the store suite, several nodes, its format, dumps and faults).
To run them too, use ".ci/postgres npm test", or set NINEFOLD_TEST_POSTGRES to a server on which they may make databases.`)
}
