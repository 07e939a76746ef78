/** Thrown when a check cannot be set up or finished. The check then neither passes nor fails. */
export class Skip extends Error {
  override readonly name: string = 'Skip'
}

/** Why a check is skipped at an endpoint where no valid request succeeded. */
export const UNREACHED = 'no request to the operation succeeded'

/** The value of `work`, or nothing if it had to be skipped. */
export async function unlessSkipped<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof Skip) return undefined
    throw error
  }
}
