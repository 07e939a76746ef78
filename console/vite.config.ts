import { defineConfig } from 'vite'

export default defineConfig({
  base: '/_ninefold/console/',
  logLevel: 'warn',
  build: {
    outDir: '../dist/console',
    emptyOutDir: true,
    assetsDir: '',
    // The page's policy allows nothing inline.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
  },
})
