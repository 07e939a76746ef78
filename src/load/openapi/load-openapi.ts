import type { Diagnostic } from '../../base/diagnostic.js'
import type { Json } from '../../base/json.js'
import { readTextFile } from '../../base/text-file.js'
import { inSourceOrder, isError } from '../diagnostics/report.js'
import type { Loaded, LoadOptions } from '../loaded.js'
import { applyOverlay } from '../overlay/apply-overlay.js'
import { compileContract } from '../tables/compile-contract.js'
import type { Node } from '../yaml/node.js'
import { nodeOf, readYaml } from '../yaml/read-yaml.js'
import { type Description, describe, stillHolds } from './describe.js'
import { OpenApiDiagnostics } from './diagnostics.js'
import { Files } from './files.js'
import { inlineOperations } from './inline-operations.js'
import { lint } from './lint.js'
import { readTables } from './read-tables.js'
import { References } from './references.js'
import { survey } from './survey.js'
import { versionOf } from './version.js'

/** The name under which positions show an overlay that is only in memory. */
const IN_MEMORY = '(overlay)'

/** A document, after the overlays so far. */
interface Stage {
  readonly files: Files
  readonly options: LoadOptions
  readonly root: Node
  readonly ofOverlays: readonly Diagnostic[]
  readonly description?: Description
}

/** A document that was fetched from `address` has its references to the same origin fetched too. */
export async function loadOpenApi(text: string, file: string, options: LoadOptions, address?: URL): Promise<Loaded> {
  const files = new Files(text, file, address)
  const isSwagger = versionOf(files.entry, new OpenApiDiagnostics()) === 2
  const fetchFor = async (root: Node): Promise<void> => {
    if (!options.fetchRefs && !address) return
    do survey(new References(files, root), isSwagger, new OpenApiDiagnostics())
    while (await files.fetchWanted(options.fetchRefs ? undefined : address?.origin))
  }
  let stage: Stage = { files, options, root: files.entry, ofOverlays: [] }
  await fetchFor(stage.root)
  for (const name of options.overlays ?? []) {
    const overlay = readYaml(readTextFile(name), name)
    files.texts.set(name, overlay.source.text)
    stage = await overlaid(stage, overlay)
    await fetchFor(stage.root)
  }
  return compile(stage)
}

const inlined = (files: Files, root: Node): Node => inlineOperations(new References(files, root))

async function overlaid(stage: Stage, overlay: Node): Promise<Stage> {
  const problems = new OpenApiDiagnostics()
  const root = await applyOverlay(stage.root, overlay, (document) => inlined(stage.files, document), problems)
  return { ...stage, root, ofOverlays: [...stage.ofOverlays, ...problems.list()] }
}

function compile(stage: Stage): Loaded {
  const { files, options, ofOverlays } = stage
  const root = inlined(files, stage.root)
  const description =
    stage.description && stillHolds(stage.description, root) ? stage.description : describe(files, root)
  const problems = new OpenApiDiagnostics()
  const tables = readTables(files.entry.source.file, root, { ...description, problems })
  const lacksRows = [...ofOverlays, ...problems.list()].some(isError)
  const { contract, diagnostics } = compileContract({ ...tables, sources: files.texts, lacksRows })
  if (options.thorough) lint(files, description, problems)
  const all = [...ofOverlays, ...description.problems.list(), ...problems.list(), ...diagnostics]
  const { definitions } = description
  return {
    contract,
    // Sorting needs each position, which costs a second parse, so it is skipped where a quick start matters.
    diagnostics: options.thorough || all.some(isError) ? inSourceOrder(all) : all,
    sources: files.texts,
    openapi: {
      document: root.value as Json,
      schemaNamed: (wanted) => definitions.named(definitions.names.find((name) => wanted.test(name)) ?? '')?.schema,
      withOverlay: async (overlay) =>
        compile(await overlaid({ ...stage, root, description }, nodeOf(overlay, IN_MEMORY))),
    },
  }
}
