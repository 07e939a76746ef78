/** Splits a header at a separator, but not inside a quoted string or the angle brackets of a link. */
export function splitHeader(text: string, separator: ',' | ';'): string[] {
  const parts: string[] = []
  let [start, closer] = [0, '']
  for (let index = 0; index < text.length; index++) {
    const character = text[index]
    if (closer === '"' && character === '\\') index++
    else if (closer !== '') closer = character === closer ? '' : closer
    else if (character === '"' || character === '<') closer = character === '<' ? '>' : '"'
    else if (character === separator) {
      parts.push(text.slice(start, index))
      start = index + 1
    }
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter((part) => part !== '')
}

/** Reads `head; name=value; name="value"`. Names are given in lower case, and of two alike the first counts. */
export function headAndParameters(text: string): { head: string; parameters: Map<string, string> } {
  const [head = '', ...rest] = splitHeader(text, ';')
  const parameters = new Map<string, string>()
  for (const parameter of rest) {
    const equals = parameter.includes('=') ? parameter.indexOf('=') : parameter.length
    const [name, value] = [parameter.slice(0, equals).trim().toLowerCase(), parameter.slice(equals + 1).trim()]
    if (!parameters.has(name)) parameters.set(name, /^"(.*)"$/s.exec(value)?.[1]?.replace(/\\(.)/gs, '$1') ?? value)
  }
  return { head, parameters }
}
