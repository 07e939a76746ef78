// Lowest first: a folder imports only from the folders before it.
const layers =
  'base model schema wire expr load infer store engine server verify emit json-server document diff har proxy mock learn api cli'.split(
    ' ',
  )

// Each large library is known to one folder, so that it can be replaced and is loaded only when needed.
const homes = {
  'ajv|ajv-formats|@faker-js/faker': 'schema',
  '@rgrove/parse-xml': 'wire',
  '@marcbachmann/cel-js|decimal.js': 'expr',
  'json-p3|js-yaml': 'load',
  '@photostructure/sqlite|pg|dataloader|async-mutex': 'store',
  'markdown-it|jsonrepair|shell-quote': 'document',
  jose: 'server',
  'stream-json': 'har',
  'https-proxy-agent': 'proxy',
  commander: 'cli',
}

const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    ...layers
      .slice(0, -1)
      .map((layer, index) =>
        forbid(
          `${layer}-imports-upward`,
          { path: `^src/${layer}/` },
          { path: `^src/(${layers.slice(index + 1).join('|')})/` },
        ),
      ),
    forbid('verify-shares-the-engine', { path: '^src/verify/' }, { path: '^src/(engine|store|server)/' }),
    forbid('the-service-guesses', { path: '^src/(engine|store|server)/' }, { path: '^src/infer/' }),
    ...Object.entries(homes).map(([library, home]) =>
      forbid(`library-outside-${home}`, { pathNot: `^src/${home}/` }, { path: `node_modules/(${library})/` }),
    ),
    forbid('cycle', {}, { circular: true }),
  ],
  options: {
    exclude: '\\.test\\.ts$',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
}
