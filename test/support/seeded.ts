const { FUZZ_SEED = 0, FUZZ_TIMES = 1 } = process.env

/** The options of a property test. `FUZZ_TIMES` multiplies its runs, and `FUZZ_SEED` picks other cases. */
export const seeded = (seed, runs) => ({ seed: seed + Number(FUZZ_SEED), numRuns: runs * Number(FUZZ_TIMES) })
