import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: 'test/support/left-out.ts',
    // Loading the source afresh for each file would take longer than the tests do.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
