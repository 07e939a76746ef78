import { escapeText, unescapeText } from '../keys/text.js'
import type { Claim, Delivery, DeliveryProgress, NewDelivery } from '../store.js'
import {
  announce,
  EVERYTHING,
  limitTo,
  type Rows,
  rowsOf,
  type Session,
  type Sql,
  type Steps,
  scalarOf,
  sql,
  topicOf,
} from './statement.js'

export const DELIVERY = sql`id, event_id, event_type, subscription, state, attempts, due, outcome, body`

type StoredColumns = readonly [number, string, string, number, Delivery['state'], number, number, string, string]

export function toDelivery(columns: Rows[number]): Delivery {
  const [id, eventId, eventType, subscription, state, attempts, due, outcome, body] = columns as StoredColumns
  return {
    id,
    eventId: unescapeText(eventId),
    eventType: unescapeText(eventType),
    subscription,
    state,
    attempts,
    due,
    outcome: unescapeText(outcome),
    body: unescapeText(body),
  }
}

export function* addDelivery(session: Session, delivery: NewDelivery): Steps<void> {
  const { eventId, eventType, subscription, due, body } = delivery
  yield sql`INSERT INTO deliveries (event_id, event_type, subscription, state, attempts, due, outcome, body)
    VALUES (${escapeText(eventId)}, ${escapeText(eventType)}, ${subscription}, 'pending', 0, ${due}, '', ${escapeText(body)})`
  announce(session, 'deliveries')
}

export function* deliveries(limit: number): Steps<readonly Delivery[]> {
  return (yield sql`SELECT ${DELIVERY} FROM deliveries ORDER BY id DESC ${limitTo(limit)}`.reading(EVERYTHING)).map(
    toDelivery,
  )
}

const isWaiting = ({ dialect }: Session): Sql =>
  sql`state = 'pending' AND id NOT IN (SELECT delivery FROM claims WHERE until > ${dialect.realTime})`

export const nextDelivery = (session: Session): Steps<number | undefined> =>
  scalarOf(sql`SELECT due FROM deliveries WHERE ${isWaiting(session)} ORDER BY due LIMIT 1`.reading(EVERYTHING))

export function* claim(session: Session, { now, limit, lease, perSubscription }: Claim): Steps<readonly Delivery[]> {
  const { realTime } = session.dialect
  yield sql`DELETE FROM claims WHERE until <= ${realTime}`.owning(topicOf('claims'))
  const held = new Map(
    yield* rowsOf<[number, number]>(sql`SELECT subscription, count(*) FROM claims GROUP BY subscription`),
  )
  const claimed: Delivery[] = []
  // A round that fills a subscription's share passes over the rest of its deliveries, which the next round leaves out.
  for (let passedOver = true; passedOver && perSubscription > 0; ) {
    passedOver = false
    const due = yield sql`SELECT ${DELIVERY} FROM deliveries WHERE ${isWaiting(session)} AND due <= ${now}
      AND subscription NOT IN (SELECT subscription FROM claims GROUP BY subscription HAVING count(*) >= ${perSubscription})
      ORDER BY due, id ${limitTo(limit - claimed.length)}`
    for (const delivery of due.map(toDelivery)) {
      const share = held.get(delivery.subscription) ?? 0
      passedOver ||= share >= perSubscription
      if (share >= perSubscription) continue
      held.set(delivery.subscription, share + 1)
      claimed.push(delivery)
      yield sql`INSERT INTO claims (delivery, subscription, until)
        VALUES (${delivery.id}, ${delivery.subscription}, ${realTime} + ${lease})
        ON CONFLICT (delivery) DO UPDATE SET until = excluded.until`
    }
  }
  return claimed
}

/** A delivery that has ended stays so, even if a node that lost its claim reports on it later. */
export function* settle(session: Session, id: number, progress: DeliveryProgress): Steps<void> {
  const { state, attempts, due, outcome } = progress
  yield sql`UPDATE deliveries SET state = ${state}, attempts = ${attempts}, due = ${due}, outcome = ${escapeText(outcome)}
    WHERE id = ${id} AND state = 'pending'`
  yield sql`DELETE FROM claims WHERE delivery = ${id}`
  if (state === 'pending') announce(session, 'deliveries')
}
