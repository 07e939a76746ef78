import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, test } from 'vitest'
import { Random } from '../../src/base/random.js'
import { inProject, scratch, start } from '../support/command.js'
import { DURABLE_STORES } from '../support/stores.js'
import { CAN_START_CLUSTERS, startCluster } from './cluster.js'
import { audit, expectNothingLost, startTraffic } from './traffic.js'

const KILLS = Number(process.env.NINEFOLD_TEST_KILLS ?? 3)
const timeout = 120_000 + KILLS * 30_000

const serve = (db) => start(['serve', inProject('test/faults/parcels.md'), '--port', '0', '--db', db])
const serveAll = (db) => Promise.all((db.startsWith('postgres') ? [db, db] : [db]).map(serve))

describe('no acknowledged write or its event is lost, no event lacks its write, and no timed move is made twice', {
  timeout,
}, () => {
  test.for(DURABLE_STORES)(`when nodes on $name are killed ${KILLS} times`, async ({ place }, { annotate }) => {
    const random = Random.seeded(process.env.NINEFOLD_TEST_SEED ?? 1)
    const db = await place()
    const nodes = await serveAll(db)
    const traffic = startTraffic(nodes)
    for (let kill = 0; kill < KILLS; kill++) {
      await traffic.until('succeeded', random.integer(10, 150))
      const victim = random.integer(0, nodes.length - 1)
      await nodes[victim].stop('SIGKILL')
      nodes[victim] = await serve(db)
    }
    // A dump that is made amid writes is of one moment too.
    await audit(db)
    await annotate(await expectNothingLost(traffic, nodes, db))
  })

  // Only Linux can change the limits of a running process.
  test.runIf(process.platform === 'linux')("when SQLite's disk is full for a while", async ({ annotate }) => {
    const db = join(scratch().folder, 'store.db')
    const nodes = await serveAll(db)
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${nodes[0].pid}`, `--fsize=${bytes}:`])
    const traffic = startTraffic(nodes)
    for (const bytes of [1_000_000, 0]) {
      limitFiles(bytes)
      await traffic.until('refused', 50)
      limitFiles('unlimited')
      await traffic.until('succeeded', 50)
    }
    await annotate(await expectNothingLost(traffic, nodes, db))
  })

  test.runIf(CAN_START_CLUSTERS)('when PostgreSQL restarts, crashes and has a full disk', async ({ annotate }) => {
    const cluster = await startCluster()
    const nodes = await serveAll(cluster.url)
    const traffic = startTraffic(nodes)
    for (const fault of [() => cluster.restart('fast'), () => cluster.restart('immediate'), cluster.fillDisk]) {
      await traffic.until('succeeded', 50)
      await Promise.all([traffic.until('refused', 1), fault()])
    }
    await traffic.until('succeeded', 50)
    await annotate(await expectNothingLost(traffic, nodes, cluster.url))
  })
})
