import { setFlagsFromString } from 'node:v8'

/**
 * Runs `work` with V8 set for code that runs once and keeps what it makes, as loading a contract does. Without inlining,
 * optimised code comes in time to be of use, and a young generation that grows at once copies the contract less often.
 */
export async function quickly<T>(work: () => Promise<T>): Promise<T> {
  setFlagsFromString('--no-turbo-inlining')
  setFlagsFromString('--semi-space-growth-factor=16')
  try {
    return await work()
  } finally {
    setFlagsFromString('--turbo-inlining')
    setFlagsFromString('--semi-space-growth-factor=2')
  }
}
