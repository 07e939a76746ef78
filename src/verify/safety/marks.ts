import { Random } from '../../base/random.js'

const CHANCE = Random.secure()
const MARK = /ninefold[a-z]{8}/gi

/**
 * A mark: a word that nobody else has used, such as `ninefoldqhzvkrta`. verify puts one in the name of what it makes,
 * so that it can tell its records from all others, and so can a person who finds one.
 */
export const newMark = (): string => `ninefold${CHANCE.text(8, 'abcdefghijklmnopqrstuvwxyz')}`

/** The marks in a text, in lower case, since a service may change the case of a name. */
export const marksIn = (text: string): string[] => text.match(MARK)?.map((mark) => mark.toLowerCase()) ?? []

export const hasMark = (value: unknown): boolean => typeof value === 'string' && marksIn(value).length > 0
