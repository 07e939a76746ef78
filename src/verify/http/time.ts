import { setTimeout } from 'node:timers/promises'

/** Finer than `Date.now()`, so that two exchanges in one millisecond still have an order. */
export const preciseNow = (): number => performance.timeOrigin + performance.now()

export const sleep = (duration: number): Promise<void> => setTimeout(Math.max(0, duration))
