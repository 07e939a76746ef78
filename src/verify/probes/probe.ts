import type { Endpoint } from '../../model/endpoints.js'
import type { CheckName } from '../catalogue.js'
import { type Claim, claimOn, type Verdict, verdictOn } from '../exchange/verdict.js'
import type { Scene } from '../run/scene.js'

/** A choice of requests. It says nothing of what must come back: the judge knows that. */
export interface Probe {
  /** What is reported as skipped if it cannot be set up. Its part is the one under which `--part` runs it. */
  readonly claim: Claim
  readonly endpoint?: Endpoint
  /** What it works on besides the endpoint's resource. With `all`, it runs alone. */
  readonly resources?: readonly string[] | 'all'
  run(scene: Scene): Promise<unknown>
}

export const probeOn = (check: CheckName, endpoint: Endpoint, run: Probe['run']): Probe => ({
  claim: claimOn(check, endpoint),
  endpoint,
  run,
})

/** Runs `work`, and gives the departures that it met in place of reporting them. Those already reported are left out. */
export async function departuresIn(scene: Scene, work: () => Promise<unknown>): Promise<Verdict[]> {
  const [outer, met] = [scene.heldBack, [] as Verdict[]]
  scene.heldBack = met
  try {
    await work()
  } catch (error) {
    if (met.length === 0) throw error
  } finally {
    scene.heldBack = outer
  }
  return met.filter((verdict) => !scene.isReported(verdict))
}

/** Puts whatever goes wrong in `work` down to one claim, since the same requests were right in other circumstances. */
export async function blame(
  scene: Scene,
  claim: Claim,
  endpoint: Endpoint,
  work: () => Promise<unknown>,
): Promise<void> {
  const [first] = await departuresIn(scene, work)
  scene.note(verdictOn(claim, first?.departure), endpoint)
}
