import type { AST } from '@eslint-community/regexpp'
import { memo, remember } from '../../base/memo.js'
import type { Random } from '../../base/random.js'
import type { Syntax } from '../patterns/syntax.js'

type Node = AST.Pattern | AST.Alternative | AST.Element
type Span = readonly [least: number, most: number]

export interface Wish {
  readonly random: Random
  readonly lengths: Span
  /** Draws on all that a class allows, as a lookahead may need, and not only on its plainest characters. */
  readonly varied: boolean
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0)
const clamp = (value: number, [least, most]: Span): number => Math.max(least, Math.min(value, most))

const spanOf: (node: Node) => Span = memo((node: Node): Span => {
  if (node.type === 'Assertion' || node.type === 'Backreference') return [0, 0]
  if (node.type === 'Quantifier') {
    const [least, most] = spanOf(node.element)
    return [least * node.min, most && node.max && most * node.max]
  }
  if (node.type !== 'Alternative' && !('alternatives' in node)) return [1, 1]
  const spans = (node.type === 'Alternative' ? node.elements : node.alternatives).map(spanOf)
  const [leasts, mosts] = [spans.map(([least]) => least), spans.map(([, most]) => most)]
  return node.type === 'Alternative' ? [sum(leasts), sum(mosts)] : [Math.min(...leasts), Math.max(...mosts)]
})

/** A text that follows the pattern and aims at a length within bounds. It ignores lookaround, so it must be checked. */
export function textFromPattern({ tree, native }: Syntax, { random, lengths, varied }: Wish): string {
  const captured = new Map<Node, string>()

  function write(node: Node, length: number): string {
    switch (node.type) {
      case 'Assertion':
        return ''
      case 'Character':
        return String.fromCodePoint(node.value)
      case 'Backreference':
        return [node.resolved]
          .flat()
          .map((group) => captured.get(group) ?? '')
          .join('')
      case 'Alternative':
        return writeAll(node.elements, length)
      case 'Quantifier': {
        const [least, most] = spanOf(node.element)
        const fewest = most === 0 || length <= 0 ? 0 : Math.max(1, Math.ceil(length / most))
        const count = clamp(Math.min(fewest, Math.floor(length / (least || 1))), [node.min, node.max])
        return writeAll(Array<Node>(count).fill(node.element), length)
      }
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup': {
        const fitting = node.alternatives.filter((alternative) => clamp(length, spanOf(alternative)) === length)
        const text = write(random.pick(fitting.length > 0 && !varied ? fitting : node.alternatives), length)
        captured.set(node, text)
        return text
      }
      default:
        return random.pick(alphabetsOf(node, native.flags)[varied ? 'all' : 'plain']) ?? ''
    }
  }

  /** Shares the length out among the nodes that can stretch. */
  function writeAll(nodes: readonly Node[], length: number): string {
    const later = nodes.map((node) => spanOf(node))
    let spare = length - sum(later.map(([least]) => least))
    let stretching = later.filter(([least, most]) => most > least).length
    let room = sum(later.map(([least, most]) => Math.min(most - least, length)))
    return nodes
      .map((node) => {
        const [least, most] = spanOf(node)
        room -= Math.min(most - least, length)
        const share = most > least ? Math.max(Math.ceil(spare / stretching--), spare - room) : 0
        const text = write(node, clamp(least + share, [least, most]))
        spare -= [...text].length - least
        return text
      })
      .join('')
  }

  const span = spanOf(tree)
  return write(tree, clamp(clamp(span[0] + random.integer(varied ? 0 : 7, 14), span), lengths))
}

const codePoints = (first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index))

const PRINTABLE = codePoints(0x20, 0x7e)
const alphabets = new WeakMap<Node, { plain: string[]; all: string[] }>()

function alphabetsOf(node: Node, flags: string): { plain: string[]; all: string[] } {
  return remember(alphabets, node, () => {
    const test = new RegExp(node.raw, flags)
    let all = PRINTABLE.filter((character) => test.test(character))
    if (all.length === 0)
      all = [...codePoints(0, 0xd7ff), ...codePoints(0x1f300, 0x1faff)].filter((one) => test.test(one))
    const kinds = [/[a-z]/.test(all.join('')) ? /[a-z\d]/ : /[A-Z\d]/, /\S/, /./s]
    const plain = kinds.map((kind) => all.filter((character) => kind.test(character))).find((some) => some.length > 0)
    return { plain: plain ?? [], all }
  })
}
