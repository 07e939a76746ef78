import type { Context } from '../../engine/context.js'
import { requestBindings, StoreHost } from '../../engine/evaluate.js'
import { enforce } from '../../engine/guards.js'
import { forShowing } from '../../engine/hiding.js'
import { templateFor } from '../../expr/programs.js'
import { isJsonType } from '../../wire/media-type.js'
import { toText } from '../../wire/text-value.js'
import type { Reply } from '../exchange.js'
import type { ReplyContext } from './reply-context.js'

/** Answers for an endpoint that does `reply`: with its status, and its template as it is. */
export async function templateReply(context: Context, { call, mediaType }: ReplyContext): Promise<Reply> {
  const { status, guard, templates } = call.endpoint
  await enforce(context, guard, 'forbidden')
  if (!templates.reply || mediaType === undefined) return { status, headers: {} }
  const template = templateFor(context.contract, templates.reply)
  const [bindings, host] = [requestBindings(context), new StoreHost(forShowing(context))]
  if (isJsonType(mediaType))
    return { status, headers: { 'Content-Type': mediaType }, body: await template.write(bindings, host) }
  const body = toText(await template.evaluate(bindings, host))
  return { status, headers: { 'Content-Type': `${mediaType}; charset=utf-8` }, body }
}
