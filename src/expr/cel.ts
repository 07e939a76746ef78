import type * as Cel from '@marcbachmann/cel-js'
import { lazy } from '../base/memo.js'
import { requireNow } from '../base/require.js'

/** The CEL library. It is loaded on first use, so that a contract with no expression does not pay for it. */
export const cel: () => Cel.Environment = lazy(() => {
  const { Environment } = requireNow('@marcbachmann/cel-js') as typeof Cel
  return new Environment({ unlistedVariablesAreDyn: true, limits: { maxAstNodes: 2000, maxDepth: 100 } })
})

export const isCelError = (error: unknown): error is Cel.ParseError | Cel.EvaluationError =>
  error instanceof Error && 'summary' in error
