import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre'
import type { ShownMachine } from '../shared.js'

export const BOX_HEIGHT = 56
export const LINE_HEIGHT = 16

/** Text is not measured, so these are a little above the width of a usual letter. */
const [STATE_LETTER, MOVE_LETTER] = [8.5, 6.8]

const START = 'start'

export interface Box extends Point {
  readonly state: string
  readonly width: number
  readonly isFinal: boolean
}

export interface Arrow extends Point {
  readonly path: string
  readonly lines: readonly string[]
  readonly isTimed: boolean
}

export interface Drawing {
  readonly width: number
  readonly height: number
  readonly start: Point | undefined
  readonly boxes: readonly Box[]
  readonly arrows: readonly Arrow[]
}

/** Left to right or top to bottom, with one arrow for all the moves between two states. */
export function draw({ states, transitions }: ShownMachine, rankdir: 'LR' | 'TB'): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>()
  graph.setGraph({ rankdir, nodesep: 28, ranksep: rankdir === 'LR' ? 56 : 44, edgesep: 18, marginx: 12, marginy: 12 })
  // The library keeps nodes as an object's keys, which a state's own name might not survive.
  const nodeOf = (state: string): string => `state ${states.indexOf(state)}`
  for (const state of states)
    graph.setNode(nodeOf(state), { width: Math.max(104, state.length * STATE_LETTER + 28), height: BOX_HEIGHT })

  const edges = new Map<string, { from: string; to: string; lines: Set<string>; isTimed: boolean }>()
  for (const { from: sources, move, to: target, after } of transitions) {
    if (target === undefined) continue
    for (const from of move === 'create' ? [START] : sources.map(nodeOf)) {
      const to = nodeOf(target)
      const edge = edges.get(from + to) ?? { from, to, lines: new Set(), isTimed: true }
      edges.set(from + to, edge)
      edge.lines.add(after ? `${move} after ${after}` : move)
      edge.isTimed &&= after !== undefined
    }
  }
  for (const { from, to, lines } of edges.values()) {
    if (from === START) graph.setNode(START, { width: 12, height: 12 })
    const width = Math.max(...[...lines].map((line) => line.length)) * MOVE_LETTER
    graph.setEdge(from, to, { width, height: lines.size * LINE_HEIGHT, labelpos: 'c' })
  }
  layout(graph)

  const pointOf = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y })
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    start: graph.hasNode(START) ? pointOf(graph.node(START)) : undefined,
    boxes: states.map((state) => {
      const node = graph.node(nodeOf(state))
      return { ...pointOf(node), state, width: node.width, isFinal: !graph.outEdges(nodeOf(state))?.length }
    }),
    arrows: [...edges.values()].map(({ from, to, lines, isTimed }) => {
      const edge = graph.edge(from, to)
      const node = graph.node(from)
      const line =
        from === to
          ? loop(pointOf(node), rankdir === 'LR' ? 'below' : 'beside', node.width, edge)
          : { ...pointOf(edge), path: curve(edge.points ?? []) }
      return { ...line, lines: [...lines], isTimed }
    }),
  }
}

/** The library leaves room for a move from a state to itself, but gives it no usable line. */
function loop({ x, y }: Point, side: 'below' | 'beside', width: number, label: EdgeLabel): Point & { path: string } {
  const [right, bottom] = [x + width / 2, y + BOX_HEIGHT / 2]
  return side === 'below'
    ? { x, y: bottom + 24 + (label.height ?? 0) / 2, path: `M${x + 14} ${bottom}c12 28 -40 28 -28 0` }
    : { x: right + 24 + (label.width ?? 0) / 2, y, path: `M${right} ${y - 10}c28 -10 28 30 0 20` }
}

/** From the first point to the last, rounding off the corners at those between. */
function curve(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1]
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x} ${y}`
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`
  })
  return steps.join('')
}
