import { type Json, stringifyJson } from '../shared.js'

export const showCount = (count: number): string => count.toLocaleString('en')

export const counted = (count: number, noun: string): string => `${showCount(count)} ${noun}${count === 1 ? '' : 's'}`

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' })
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

export const showTime = (time: number | string): string => TIME.format(new Date(time))

export const showDay = (time: number): string => DAY.format(time)

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const

/** In the one unit that says most. */
export function roughly(duration: number): string {
  const seconds = Math.max(0, duration / 1000)
  const [name, size] = UNITS.find(([, length]) => seconds >= 1.5 * length || seconds === length) ?? UNITS[3]
  return counted(Math.round(seconds / size), name)
}

/** Text as it is, and all else as JSON. */
export const showValue = (value: Json, indent?: number): string =>
  typeof value === 'string' ? value : stringifyJson(value, indent)

export const baseName = (file: string): string => file.split(/[\\/]/).at(-1) ?? file

/** Whether each word of `filter` is in one of `texts`, in any letter case. */
export function passes(filter: string, texts: readonly (string | number | undefined)[]): boolean {
  const all = texts.join(' ').toLowerCase()
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word))
}
