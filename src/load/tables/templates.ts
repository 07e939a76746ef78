import { memo } from '../../base/memo.js'
import type { Templates } from '../../model/endpoints.js'
import { nameOf } from '../../model/endpoints.js'
import type { Template } from '../../model/expression.js'
import { isOpen } from '../../model/open.js'
import type { Known } from './known.js'
import type { Route } from './routes.js'
import { Scoped, type Targets } from './scoped.js'
import type { TemplateBlock } from './tables.js'

type TemplateBlocks = Readonly<Record<TemplateBlock['kind'], Scoped<TemplateBlock>>>

export function scopeTemplates({ report, tables }: Known, targets: Targets): TemplateBlocks {
  const scope = (kind: TemplateBlock['kind']): Scoped<TemplateBlock> => {
    const scoped = new Scoped<TemplateBlock>(report, `"${kind}"`)
    for (const block of tables.templates.filter((block) => block.kind === kind)) {
      if (block.for && kind === 'Event body') {
        report.add('bad-value', block.for.at, 'All events have the same template.', 'Write just "Event body".')
        continue
      }
      const chosen = block.for && targets.named(block.for, kind === 'Request body' ? 'request' : 'response')
      const stray =
        kind === 'Reply body' && [...(chosen?.keys() ?? [])].find(({ does }) => !isOpen(does) && does.kind !== 'reply')
      if (stray)
        report.add(
          'no-effect',
          block.at,
          `${nameOf(stray)} does not do "reply", so it has no "Reply body".`,
          'Write "reply" under Does, or use "Item body".',
        )
      scoped.add(block, chosen)
    }
    return scoped
  }
  return {
    'List body': scope('List body'),
    'Item body': scope('Item body'),
    'Request body': scope('Request body'),
    'Reply body': scope('Reply body'),
    'Event body': scope('Event body'),
    'Error body': scope('Error body'),
  }
}

/** The template of a block. Each block gives one object, so that what is compiled from it can be shared. */
export const templateOf = memo(({ json, at }: TemplateBlock): Template => ({ json, at }))

/** The narrowest template for each body that the endpoint has. */
export function templatesFor(blocks: TemplateBlocks, route: Route): Templates {
  const narrowest = (kind: TemplateBlock['kind'], applies: boolean): Template | undefined => {
    const block = applies ? blocks[kind].for(route) : undefined
    return block && templateOf(block)
  }
  const [lists, replies] = [route.does.kind === 'list', route.does.kind === 'reply']
  const has = (payload: 'request' | 'response'): boolean => route[payload].kind !== 'none'
  return {
    request: narrowest('Request body', has('request')),
    item: narrowest('Item body', !lists && !replies && has('response')),
    reply: narrowest('Reply body', replies),
    list: narrowest('List body', lists),
  }
}
