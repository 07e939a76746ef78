import type { Diagnostic } from '../../base/diagnostic.js'
import type { Json } from '../../base/json.js'
import { readTextFile } from '../../base/text-file.js'
import { inSourceOrder, isError } from '../diagnostics/report.js'
import type { Loaded, LoadOptions } from '../load.js'
import { applyOverlay } from '../overlay/apply-overlay.js'
import { compileContract } from '../tables/compile-contract.js'
import type { Node } from '../yaml/node.js'
import { nodeOf, readYaml } from '../yaml/read-yaml.js'
import { Definitions } from './definitions.js'
import { checkPlaces } from './extension/check-places.js'
import { Files } from './files.js'
import { Flaws } from './flaws.js'
import { inlineOperations } from './inline-operations.js'
import { lint } from './lint.js'
import { readTables } from './read-tables.js'
import type { Reading } from './reading.js'
import { References } from './references.js'
import { readSchema } from './schema.js'
import { survey } from './survey.js'
import { versionOf } from './version.js'

/** The name under which positions show an overlay that is only in memory. */
const IN_MEMORY = '(overlay)'

export async function loadOpenApi(text: string, file: string, options: LoadOptions): Promise<Loaded> {
  const files = new Files(text, file)
  const overlays = (options.overlays ?? []).map((name) => {
    const root = readYaml(readTextFile(name), name)
    files.texts.set(name, root.source.text)
    return root
  })
  versionOf(files.entry, new Flaws())
  // Overlays must reach the operations in remote files too.
  if (options.fetchRefs && overlays.length > 0) await fetchAll(files, files.entry)
  return overlaid(files, files.entry, overlays, [], options)
}

async function fetchAll(files: Files, root: Node): Promise<void> {
  do survey(new References(files, root), versionOf(root, new Flaws()) === 2, new Flaws())
  while (await files.fetchWanted())
}

async function overlaid(
  files: Files,
  before: Node,
  overlays: readonly Node[],
  earlier: readonly Diagnostic[],
  options: LoadOptions,
): Promise<Loaded> {
  const flaws = new Flaws()
  const inline = (root: Node): Node => inlineOperations(new References(files, root))
  let root = before
  for (const overlay of overlays) root = await applyOverlay(root, overlay, inline, flaws)
  if (options.fetchRefs) await fetchAll(files, root)
  const ofOverlays = [...earlier, ...flaws.list()]
  const document = inline(root)
  const { contract, diagnostics } = read(files, document, options)
  const all = [...ofOverlays, ...diagnostics]
  return {
    contract,
    // To sort is to find each position, which costs a second parse that a quick start cannot spare.
    diagnostics: options.thorough || all.some(isError) ? inSourceOrder(all) : all,
    sources: files.texts,
    openapi: {
      document: document.value as Json,
      withOverlay: (overlay) => overlaid(files, document, [nodeOf(overlay, IN_MEMORY)], ofOverlays, options),
    },
  }
}

function read(files: Files, root: Node, { thorough }: LoadOptions): Pick<Loaded, 'contract' | 'diagnostics'> {
  const flaws = new Flaws()
  const version = versionOf(root, flaws)
  const references = new References(files, root)
  const { schemas, extensions } = survey(references, version === 2, flaws)
  const resources = root.get('x-ninefold').get('resources').entries()
  const shapes = new Map(resources.map(([name, node]) => [name, node.get('schema')]))
  const definitions = new Definitions(references, schemas, shapes, (node) => readSchema(node, reading))
  const reading: Reading = { version, references, definitions, flaws }
  const tables = readTables(files.entry.source.file, reading)
  checkPlaces(extensions, root, flaws)
  const { contract, diagnostics } = compileContract({
    ...tables,
    sources: files.texts,
    lacksRows: flaws.list().some(isError),
  })
  if (thorough) lint(contract, files, reading)
  return { contract, diagnostics: [...flaws.list(), ...diagnostics] }
}
