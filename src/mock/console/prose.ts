import { characterFor } from '../../load/markdown/entities.js'

const BLOCKS = 'p|div|h[1-6]|ul|ol|dl|table|pre|blockquote|details|summary|section|hr'
const LINES = 'br|li|tr|dt|dd'
const INLINE = 'a|b|i|u|s|em|strong|span|small|sup|sub|kbd|img|font|code|tt|thead|tbody|td|th|figure|figcaption|center'

/** A span of code, which is kept as it is, or a tag of HTML. Other words in angle brackets, such as `<id>`, are text. */
const MARKUP = new RegExp(
  `(\`+)[^]*?\\1|<!--[^]*?-->|<(script|style)\\b[^]*?</\\2>|<(/?)(${BLOCKS}|${LINES}|${INLINE})(?:\\s[^<>]*|/)?>|&#?\\w+;`,
  'gi',
)

const BLOCK = new RegExp(`^(?:${BLOCKS})$`, 'i')
const LINE = new RegExp(`^(?:${LINES})$`, 'i')

/** What stands in a tag's place in plain text. */
function textFor(tag: string, isEnd: boolean): string {
  if (BLOCK.test(tag)) return '\n\n'
  if (LINE.test(tag)) return isEnd ? '' : tag === 'li' ? '\n• ' : '\n'
  return tag === 'code' ? '`' : /^t[dh]$/.test(tag) && isEnd ? ' ' : ''
}

/** A description as plain text: OpenAPI allows HTML in it, and the page never renders any. */
export const withoutHtml = (description: string): string =>
  description
    .replace(MARKUP, (found, ticks?: string, _?: string, slash?: string, tag?: string) => {
      if (ticks) return found
      return found.startsWith('&') ? characterFor(found.slice(1, -1)) : textFor(tag?.toLowerCase() ?? '', slash === '/')
    })
    .replace(/\n\s*\n(?=• )/g, '\n')
    .replace(/\n\s*\n/g, '\n\n')
    .trim()
