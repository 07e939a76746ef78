import { endingIn, having, type Setting } from './setting.js'

const HOUR = 3_600_000
export const DAY = 24 * HOUR
const LATER = having('expires? expiry expiration due ends? until deadline next to')
const BIRTH = having('birth birthday birthdate dob born')
const BEGINS = having('starts? begins? from scheduled departs? departure check_?in pickup')
const ENDS = having('ends? until to arrives? arrival check_?out dropoff')

export const startOfDay = (instant: number): number => Math.floor(instant / DAY) * DAY

export const TIME = endingIn('at time timestamp datetime created updated modified expires period_start period_end')

/** A plausible time for a field: now, unless its name speaks of something to come or of a birth. */
export function instantFor({ name, now, random, varied }: Setting): number {
  if (BIRTH.test(name)) return now - random.integer(20 * 365, 60 * 365) * DAY
  if (!varied) return LATER.test(name) ? now + 30 * DAY : now
  // A period begins at the same time for each field of a value, so that its end comes after its start.
  const start = Math.floor(now / HOUR) * HOUR + 31 * DAY
  if (BEGINS.test(name)) return start
  if (ENDS.test(name)) return start + random.integer(24, 48) * HOUR
  if (LATER.test(name)) return start + random.integer(2, 60) * DAY
  return now
}

/** An instant as text in a format. Any that is not known gets RFC 3339. */
export function writeInstant(instant: number, format = ''): string {
  const text = new Date(instant).toISOString().replace(/\.\d+/, '')
  if (format === 'date') return text.slice(0, 10)
  if (format === 'time') return text.slice(11)
  return /rfc-?(?:2822|822|1123)|http-date/.test(format) ? new Date(instant).toUTCString() : text
}
