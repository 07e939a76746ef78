import { defineConfig } from 'vitest/config'

export default defineConfig({ test: { include: ['bench/unseen/*.test.js'], testTimeout: 60_000 } })
