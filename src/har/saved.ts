/** An object as a HAR file has it. Nothing is known of its members, since each tool departs from the format. */
export type Saved = Readonly<Record<string, unknown>>

export const isSaved = (value: unknown): value is Saved =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const objectOf = (value: unknown): Saved => (isSaved(value) ? value : {})

export const objectsOf = (value: unknown): Saved[] => (Array.isArray(value) ? value.filter(isSaved) : [])

export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : ''

/** A size or a duration. It is -1 if unknown, as in the format itself. */
export const amountOf = (value: unknown): number => (typeof value === 'number' && Number.isFinite(value) ? value : -1)
