import { entriesOf, isList, isObject, type Json } from '../base/json.js'
import { toText } from './text-value.js'

/** A value as plain elements named after its members, which is OpenAPI's default. A list repeats its element. */
export function writeXml(root: string, value: Json): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element(root, isList(value) ? { item: value } : value)}`
}

function element(name: string, value: Json): string {
  if (isList(value)) return value.map((item) => element(name, item)).join('')
  const tag = name.replace(/[^\p{L}\d_.-]/gu, '_').replace(/^(?![\p{L}_])/u, '_')
  const content = isObject(value)
    ? entriesOf(value)
        .map(([key, member]) => element(key, member))
        .join('')
    : escaped(toText(value))
  return `<${tag}>${content}</${tag}>`
}

const escaped = (text: string): string =>
  text.replace(/[^\t\n\r -\ufffd]/g, '\ufffd').replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`)
