import { readdirSync } from 'node:fs'
import { isAbsolute, relative, sep } from 'node:path'
import { defineConfig } from 'rolldown'

const commands = readdirSync('src/cli/commands').map((file) => `cli/commands/${file.replace(/\.ts$/, '')}`)

const inSource = (file) => relative('src', file).replaceAll(sep, '/')

// Each of these folders becomes one file, and the first that fits a module takes it. The rest is split by who imports it.
const FOLDER =
  /^(?!mock\/(?:console|fill|webhooks|resource-names|samples\/broken-example))(?:load\/(?:markdown|openapi|overlay|yaml)|store\/(?:postgres|sqlite|dump)|base|model|schema|expr|wire|load|infer|store|engine|server|mock)(?=\/)/

/** Node takes longer to find and link hundreds of small modules than to run them, so dist/ holds a few large ones. */
export default defineConfig({
  input: Object.fromEntries(['index', 'cli/main', ...commands].map((name) => [name, `./src/${name}.ts`])),
  platform: 'node',
  external: (id) => !id.startsWith('.') && !isAbsolute(id),
  preserveEntrySignatures: 'allow-extension',
  output: {
    dir: 'dist',
    cleanDir: true,
    minifyInternalExports: false,
    comments: false,
    // What is loaded on demand stands where its source does, so that a path from `import.meta.url` holds in both.
    chunkFileNames: ({ facadeModuleId: source }) =>
      source ? inSource(source).replace(/\.ts$/, '.js') : 'shared/[name].js',
    codeSplitting: {
      includeDependenciesRecursively: false,
      groups: [{ debugName: 'folders', name: (id) => FOLDER.exec(inSource(id))?.[0].replace('/', '-') }],
    },
  },
})
