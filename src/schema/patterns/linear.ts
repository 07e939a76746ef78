import type { AST } from '@eslint-community/regexpp'
import type * as Re2 from 're2js'
import { requireNow } from '../../base/require.js'
import type { Syntax } from './syntax.js'

/** The characters of ECMAScript's `\s`, spelt out, since RE2's own `\s` and `.` differ. */
const SPACE = '\\t-\\r \\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}'
const NOT_SPACE =
  '\\x00-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}\\x{202a}-\\x{202e}' +
  '\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}\\x{ff00}-\\x{10ffff}'
const ANY_BUT_LINE_END = '[^\\n\\r\\x{2028}\\x{2029}]'

export interface LinearMatcher {
  /** The most steps for each character: the size of the program, which a counted repeat multiplies. */
  readonly steps: number
  test(text: string): boolean
}

/** The pattern as RE2 runs it, unless it has what RE2 lacks: lookaround, backreferences or a repeat above 1,000. */
export function linearMatcher({ native, tree }: Syntax): LinearMatcher | undefined {
  const { RE2JS, RE2JSException } = requireNow('re2js') as typeof Re2
  try {
    const compiled = RE2JS.compile(spell(tree))
    return {
      steps: compiled.programSize(),
      test: (text) => compiled.test(native.unicode ? text : text.replace(/[\ud800-\udfff]/g, '\ufffd')),
    }
  } catch (error) {
    if (error instanceof RE2JSException) return undefined
    throw error
  }
}

/** The bounds on a pattern that a client sends, which runs on every record of a list. */
const [LONGEST_SENT, MOST_STEPS_SENT] = [256, 1024]

/** A test in any letter case for a pattern that a client sent. There is none if RE2 cannot take it, or it is too large. */
export function caselessMatcher(pattern: string): ((text: string) => boolean) | undefined {
  if (pattern.length > LONGEST_SENT) return undefined
  const { RE2JS, RE2JSException } = requireNow('re2js') as typeof Re2
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.CASE_INSENSITIVE)
    return compiled.programSize() <= MOST_STEPS_SENT ? (text) => compiled.test(text) : undefined
  } catch (error) {
    if (error instanceof RE2JSException) return undefined
    throw error
  }
}

function spell(node: AST.Node): string {
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup':
      return `(?:${node.alternatives.map(spell).join('|')})`
    case 'Alternative':
      return node.elements.map(spell).join('')
    case 'Quantifier':
      return `${spell(node.element)}{${node.min},${Number.isFinite(node.max) ? node.max : ''}}`
    case 'Character':
      return `\\x{${node.value.toString(16)}}`
    case 'CharacterClassRange':
      return `${spell(node.min)}-${spell(node.max)}`
    case 'CharacterClass':
      if (node.elements.length === 0) return `[${node.negate ? '' : '^'}\\x00-\\x{10ffff}]`
      return `[${node.negate ? '^' : ''}${node.elements.map(spell).join('')}]`
    case 'CharacterSet': {
      if (node.kind === 'any') return ANY_BUT_LINE_END
      if (node.kind !== 'space') return node.raw
      const ranges = node.negate ? NOT_SPACE : SPACE
      return node.parent.type === 'CharacterClass' ? ranges : `[${ranges}]`
    }
    case 'Backreference':
      // RE2 refuses this spelling, whereas it would read `\12` as a character.
      return '\\1'
    default:
      return node.raw
  }
}
