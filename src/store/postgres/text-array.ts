const TEXT_TYPE = 25

/**
 * A `text[]` in PostgreSQL's binary form. In the text form, which the driver would write, both sides spend much of
 * their time on the quotes in JSON.
 */
export function textArray(texts: readonly string[]): Buffer {
  // Its dimensions, whether it has nulls, the type of its items, their count and the first one's index.
  const header = [1, 0, TEXT_TYPE, texts.length, 1]
  const bytes = Buffer.allocUnsafe(texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), 4 * header.length))
  let at = header.reduce((at, number) => bytes.writeInt32BE(number, at), 0)
  for (const text of texts) {
    const length = bytes.write(text, at + 4)
    at = bytes.writeInt32BE(length, at) + length
  }
  return bytes
}
