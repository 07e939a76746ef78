import { Failure } from '../base/failure.js'
import { readTextFile } from '../base/text-file.js'

/** Whether a contract is named by an http or https URL, and not by a path. */
export const isRemote = (file: string): boolean => /^https?:\/\//i.test(file)

/** The text of a contract's main file. A fetched one has the address that it came from after redirects. */
export async function readSource(file: string): Promise<{ text: string; address?: URL }> {
  if (!isRemote(file)) return { text: readTextFile(file) }
  const download = 'download the contract and name the file'
  if (!URL.canParse(file)) throw new Failure(`${file} is not a valid URL.`, `Correct it, or ${download}.`)
  const { username, password } = new URL(file)
  if (username || password)
    throw new Failure('The contract’s URL holds credentials, which logs would show.', `Remove them, or ${download}.`)
  const { fetchText } = await import('./openapi/fetch-text.js')
  const fetched = await fetchText(file, file, `Check the address, or ${download}.`)
  if (/^\s*<(?:!doctype html|html)\b/i.test(fetched.text))
    throw new Failure(`${file} is a web page, not a contract.`, 'Give the address of the raw JSON, YAML or Markdown.')
  return fetched
}
