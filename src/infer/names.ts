import { plainName } from '../base/words.js'
export const pascalCase = (words: readonly string[]): string =>
  words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')

/** Text as a CEL string literal. */
export const quoted = (text: string): string => (/^[ -&(-[\]-~]*$/.test(text) ? `'${text}'` : JSON.stringify(text))

const RESERVED =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/

/** Whether `holder.name` can be written in an expression. */
export const isIdentifier = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name)

export const member = (holder: string, name: string): string =>
  isIdentifier(name) ? `${holder}.${name}` : `${holder}[${quoted(name)}]`

/** A parameter's plain name without the object that holds it: `limit` for `pagination[limit]` or `options.limit`. */
export const lastPartOf = (name: string): string =>
  plainName(name.replace(/^(?:pagination|paging|pageable|options|params|filter|query)[[.](?=\w)/i, ''))
