import { Failure } from '../../base/failure.js'
import { entriesOf } from '../../base/json.js'
import { AGREEMENT_NOTE, type Agreement } from '../../engine/edits/agreement.js'
import { ShapeRenaming } from '../../engine/edits/shape-renames.js'
import { recordIn } from '../../engine/selection.js'
import type { Loaded } from '../../load/loaded.js'
import { resourcesOf } from '../../model/contract.js'
import { fingerprintOf } from '../../server/start.js'
import { peek } from '../../store/dump/peek.js'
import { namesakesOf } from './namesakes.js'
import { isSameFile, type Place } from './places.js'

interface Seen extends Place {
  readonly agreement: Agreement | undefined
  readonly records: ReadonlyMap<string, readonly string[]>
}

/** Finds this contract's store among the orphans, by what they hold. Throws if one could also be another's. */
export async function recognise(
  loaded: Loaded,
  orphans: readonly Place[],
  places: readonly Place[],
): Promise<Place | undefined> {
  const stores = await Promise.all(orphans.map(look))
  const exact = stores.find((store) => ranUnder(store, loaded))
  if (exact) return exact

  const { file } = loaded.contract
  const settled = [file, ...places.flatMap(({ label }) => label?.file ?? [])]
  const rivals = (await namesakesOf(file)).filter(
    ({ contract }) => !settled.some((it) => isSameFile(it, contract.file)),
  )
  for (const store of stores) {
    if (rivals.some((rival) => ranUnder(store, rival))) continue
    const possible = [loaded, ...rivals].filter((each) => mayHaveMade(store, each))
    // No other contract could have made the store, so it is this one's. Start-up reports what does not fit.
    if (possible.length === 0 && !store.label) return store
    const likely = possible.filter((each) => hasEveryField(store, each))
    const [first, second] = likely.length > 0 ? likely : possible
    if (first !== loaded) continue
    if (!second) return store
    throw new Failure(
      `${store.db} may be the store of ${file} or of ${second.contract.file}: it last ran under a text that neither has now.`,
      `Start the one whose records it holds once with --db ${store.db}. From then on each finds its own store.`,
    )
  }
  return undefined
}

async function look(place: Place): Promise<Seen> {
  const { note, records } = await peek(place.db, AGREEMENT_NOTE)
  return { ...place, records, agreement: note === undefined ? undefined : (JSON.parse(note) as Agreement) }
}

const ranUnder = ({ agreement }: Seen, loaded: Loaded): boolean =>
  agreement?.fingerprint === fingerprintOf(loaded, false)

/** Whether this is an OpenAPI file with no resources, which may have had them from an overlay. */
const needsOverlay = ({ openapi, contract }: Loaded): boolean =>
  openapi !== undefined && resourcesOf(contract).length === 0

function mayHaveMade({ label, records, agreement }: Seen, loaded: Loaded): boolean {
  const { contract } = loaded
  if (label && label.title !== contract.title) return false
  const names = resourcesOf(contract).map(({ name }) => name)
  const renaming = new ShapeRenaming(contract, agreement)
  return needsOverlay(loaded) || [...records.keys()].every((name) => names.includes(renaming.nameOf(name)))
}

/** Whether the contract knows each member of the records, as a field or as the old name of one. */
function hasEveryField({ records, agreement }: Seen, loaded: Loaded): boolean {
  const { shapes, versioning } = loaded.contract
  const renaming = new ShapeRenaming(loaded.contract, agreement)
  const isKnown = (resource: string, member: string): boolean =>
    shapes.get(renaming.nameOf(resource))?.fields.has(member) ||
    versioning.changes.some(
      (it) => it.kind === 'renamed' && it.shape === renaming.nameOf(resource) && it.from === member,
    ) ||
    (agreement?.leftovers ?? []).some(([of, name]) => of === resource && name === member)
  return (
    needsOverlay(loaded) ||
    [...records].every(([resource, texts]) =>
      texts.every((json) => entriesOf(recordIn(json)).every(([member]) => isKnown(resource, member))),
    )
  )
}
