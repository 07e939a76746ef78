import type { VNode } from 'preact'
import { useId, useMemo } from 'preact/hooks'
import type { ShownMachine } from '../shared.js'
import { linkTo } from '../state/route.js'
import { counted, showCount } from '../text/format.js'
import { BOX_HEIGHT, draw, LINE_HEIGHT } from './diagram-layout.js'

/** Below this it scrolls, since it could no longer be read. */
const SMALLEST_SCALE = 0.75

const NARROW = 860

export const stateFilter = (field: string, state: string): string =>
  [field, state].map((text) => (/[\s'<>=]|^null$/.test(text) ? `"${text}"` : text)).join('=')

export function Diagram({ machine, counts }: { machine: ShownMachine; counts: ReadonlyMap<string, number> }): VNode {
  const direction = innerWidth < NARROW ? 'TB' : 'LR'
  const { width, height, start, boxes, arrows } = useMemo(() => draw(machine, direction), [machine, direction])
  const head = useId()
  const { resource, field } = machine
  return (
    <div class="diagram scrolls">
      <svg
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` }}
      >
        <title>The states of {resource}</title>
        <marker id={head} viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 10 5 0 10z" />
        </marker>
        {start && <circle cx={start.x} cy={start.y} r="6" />}
        {arrows.map(({ path, isTimed }) => (
          <path key={path} class={isTimed ? 'arrow timed' : 'arrow'} d={path} marker-end={`url(#${head})`} />
        ))}
        {arrows.map(({ x, y, lines }) =>
          lines.map((line, index) => (
            <text key={line} class="move" x={x} y={y + (index - (lines.length - 1) / 2) * LINE_HEIGHT}>
              {line}
            </text>
          )),
        )}
        {boxes.map(({ state, x, y, width: boxWidth, isFinal }) => {
          const count = counts.get(state) ?? 0
          return (
            <a
              key={state}
              class={count > 0 ? 'state held' : 'state'}
              href={linkTo('records', { resource, filter: stateFilter(field, state) })}
              aria-label={`${state}: ${counted(count, 'record')}`}
            >
              <rect
                x={x - boxWidth / 2}
                y={y - BOX_HEIGHT / 2}
                width={boxWidth}
                height={BOX_HEIGHT}
                rx={isFinal ? 20 : 8}
              />
              <text x={x} y={y - 10}>
                {state}
              </text>
              <text class="count" x={x} y={y + 11}>
                {showCount(count)}
              </text>
            </a>
          )
        })}
      </svg>
    </div>
  )
}
