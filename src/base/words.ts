/** A name without its letter case and separators, so that `pet_id`, `petId` and `PetID` are one. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** The words of a name in any style, in lower case. */
export const wordsOf = (name: string): string[] =>
  name
    .match(/\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}]+\d*|\d+/gu)
    ?.map((word) => word.toLowerCase()) ?? []
