import type { Awaitable } from '../base/awaitable.js'
import { ifStated } from '../model/open.js'
import type { Resource } from '../model/resources.js'
import type { Context } from './context.js'
import { isVisible } from './evaluate.js'
import { hidesIn } from './hiding.js'
import type { RefusalDetails } from './refusal.js'
import { entriesIn, type Search } from './search.js'
import { recordIn } from './selection.js'

/** The details for a `not found` whose search would have found a record but for `Visible if`: the row that hid it. */
export async function whyHidden(
  context: Context,
  resource: Resource,
  searchIn: (context: Context) => Awaitable<Search>,
): Promise<RefusalDetails | undefined> {
  if (!context.engine.hooks?.explainsHiding || !hidesIn(context, resource)) return undefined
  const unhidden: Context = { ...context, hiding: 'nowhere' }
  const [entry] = await entriesIn(unhidden, await searchIn(unhidden), { limit: 1 })
  if (!entry) return undefined
  for (const row of resource.visibleIf)
    if (!(await isVisible(context, resource, recordIn(entry[1]), [row])))
      return { at: (ifStated(row) ?? resource).at, isHidden: true }
  return undefined
}
