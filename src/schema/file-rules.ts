import { showSize } from '../base/quantity.js'
import { type FileDescription, isAmongTypes } from '../model/files.js'
import type { FileBounds } from '../model/schema.js'

/** One thing that is asked of a file. */
export interface FileRule {
  readonly message: string
  readonly holds: (file: FileDescription) => boolean
}

export const NOT_A_FILE = 'must be a file: a part of a multipart/form-data body, with a filename'

export const tooLargeFor = (most: number): string => `must be at most ${showSize(most)}`

export function* fileRules({ least, most, types }: FileBounds): Generator<FileRule> {
  yield {
    message: 'must have a name of 1 to 255 characters, none of them a control character',
    holds: ({ name }) => /^\P{Cc}{1,255}$/u.test(name),
  }
  if (least) yield { message: `must be at least ${showSize(least)}`, holds: ({ size }) => size >= least }
  if (most !== undefined) yield { message: tooLargeFor(most), holds: ({ size }) => size <= most }
  if (types)
    yield { message: `must be of the type ${types.join(' or ')}`, holds: ({ type }) => isAmongTypes(type, types) }
}
