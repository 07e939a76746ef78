import { createContext, Script } from 'node:vm'
import { lazy } from '../../base/memo.js'

const ALLOWANCE_MS = 250

const sandbox = lazy(() => ({ script: new Script('expression.test(text)'), context: createContext() }))

// One allowance for a whole synchronous run, so that a body of many slow texts costs no more than one.
let spent = 0

/** Runs a backtracking match that is stopped when its time is up. A text that could not be checked does not match. */
export function testInTime(expression: RegExp, text: string): boolean {
  if (spent >= ALLOWANCE_MS) return false
  if (spent === 0) queueMicrotask(renewAllowance)
  const { script, context } = sandbox()
  const started = performance.now()
  try {
    const timeout = Math.ceil(ALLOWANCE_MS - spent)
    return script.runInContext(Object.assign(context, { expression, text }), { timeout }) === true
  } catch {
    return false
  } finally {
    spent += performance.now() - started
  }
}

function renewAllowance(): void {
  spent = 0
}
