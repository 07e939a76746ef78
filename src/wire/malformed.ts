/** Why a body cannot be read, worded for the client. */
export class Malformed extends Error {
  override readonly name: string = 'Malformed'
}

/** How much structure a body may have. */
export interface Ceilings {
  /** Levels of objects and lists. */
  readonly depth: number
  /** Fields of a form, or parts of a multipart body. */
  readonly parameters: number
  /** Values in a JSON body, counted before it is parsed: three bytes of text can take a hundred of memory. */
  readonly values?: number
}

export const CEILINGS: Ceilings = { depth: 64, parameters: 10_000 }

export const tooDeep = ({ depth }: Ceilings): Malformed => new Malformed(`it is nested more than ${depth} levels deep`)

export const tooMany = ({ parameters }: Ceilings): Malformed => new Malformed(`it has more than ${parameters} fields`)
