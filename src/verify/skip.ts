/** A check could not be set up, or carried to its end. That is neither a pass nor a failure. */
export class Skip extends Error {
  override readonly name: string = 'Skip'
}

/** The value of `work`, or nothing if it had to be skipped. */
export async function unlessSkipped<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof Skip) return undefined
    throw error
  }
}
