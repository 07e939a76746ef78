import type { AST } from '@eslint-community/regexpp'

/** Upper bounds for a backtracking matcher at one position. */
interface Effort {
  /** How many times what follows may be tried. */
  readonly ways: number
  readonly steps: number
}

const STEPS_PER_CHARACTER = 256
const LENGTHS = [8, 16, 32, 64, 128, 256, 1024, 4096, 2 ** 16, 2 ** 24]

/** The length up to which even a backtracking matcher is sure to be quick, whatever the text. */
export function longestQuickText({ alternatives }: AST.Pattern): number {
  const anchored = alternatives.every(({ elements: [first] }) => first?.type === 'Assertion' && first.kind === 'start')
  const isQuick = (length: number): boolean =>
    ofChoice(alternatives, length).steps * (anchored ? 1 : length) <= STEPS_PER_CHARACTER * length
  const firstSlow = LENGTHS.findIndex((length) => !isQuick(length))
  return (firstSlow === -1 ? LENGTHS.at(-1) : LENGTHS[firstSlow - 1]) ?? 0
}

function ofChoice(alternatives: readonly AST.Alternative[], length: number): Effort {
  let [allWays, steps] = [0, 0]
  for (const { elements } of alternatives) {
    let ways = 1
    for (const element of elements) {
      const effort = ofElement(element, length)
      steps += ways * effort.steps
      ways *= effort.ways
    }
    allWays += ways
  }
  return { ways: allWays, steps }
}

function ofElement(element: AST.Element, length: number): Effort {
  switch (element.type) {
    case 'Group':
    case 'CapturingGroup':
      return ofChoice(element.alternatives, length)
    case 'Assertion':
      return { ways: 1, steps: 'alternatives' in element ? ofChoice(element.alternatives, length).steps : 1 }
    case 'Backreference':
      return { ways: 1, steps: length }
    case 'Quantifier': {
      const once = ofElement(element.element, length)
      const most = Math.min(element.max, element.min + length)
      const paths = once.ways ** most
      return { ways: paths * (most - element.min + 1), steps: paths * most * once.steps }
    }
    default:
      return { ways: 1, steps: 1 }
  }
}
