import { isSuccess } from '../exchange/message.js'
import { type Entry, isGone } from '../oracle/ledger.js'
import type { Scene } from '../run/scene.js'
import { foresee } from '../run/stage.js'
import { endpointsFor } from '../setup/endpoints.js'
import { unlessSkipped } from '../skip.js'
import { callOn } from './calls.js'

/** Deletes the records that the scene made, newest first, where the contract allows it. */
export async function tidy(scene: Scene, entries: readonly Entry[] = scene.made.splice(0)): Promise<void> {
  for (const made of entries.toReversed()) {
    for (const endpoint of endpointsFor(scene.contract, made.resource.name, 'delete')) {
      const entry = scene.ledger.current(made)
      if (isGone(entry) || entry.isRemoved || entry.isBorrowed || entry.unseen.has(entry.resource.id.name)) break
      await unlessSkipped(async () => {
        const call = callOn(scene, endpoint, scene.run.cast.callerFor(endpoint, entry.by), entry)
        const forecast = await foresee(scene, call)
        const isSure = forecast.isAccepted && !(entry.timer && entry.timer.earliest < Date.now() + 1000)
        if (isSure) await scene.send(call)
        else if (forecast.due.length === 0 && forecast.target?.key === entry.key) {
          // It is ours, though what has become of it is not known; so the reply is not judged.
          for (const other of [entry, ...forecast.others]) scene.lose(other)
          if (isSuccess((await scene.transmit(call)).reply))
            scene.ledger.put({ ...scene.ledger.current(entry), isRemoved: true })
        }
      })
    }
  }
  for (const entry of entries.map((made) => scene.ledger.current(made))) if (isGone(entry)) scene.ledger.archive(entry)
}
