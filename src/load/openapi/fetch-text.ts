import { Failure, messageOf } from '../../base/failure.js'
import { showSize } from '../../base/quantity.js'
import { decodeText } from '../../base/text-file.js'

const LARGEST = 32 * 1024 ** 2
const TIME_OUT = 30_000

/** The text at an address, and the address that it came from after redirects. Throws a `Failure` about `subject`. */
export async function fetchText(
  href: string,
  subject = 'It',
  hint = 'Check the address, or refer to a copy on disk.',
): Promise<{ text: string; address: URL }> {
  try {
    const reply = await fetch(href, { signal: AbortSignal.timeout(TIME_OUT) })
    if (!reply.ok) {
      await reply.body?.cancel()
      throw new Error(`the answer was ${reply.status}`)
    }
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of reply.body ?? []) {
      size += chunk.length
      if (size > LARGEST) throw new Error(`it is larger than ${showSize(LARGEST)}`)
      chunks.push(chunk)
    }
    return { text: decodeText(Buffer.concat(chunks), href), address: new URL(reply.url) }
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error
    throw new Failure(`${subject} cannot be fetched: ${messageOf(cause)}.`, hint)
  }
}
