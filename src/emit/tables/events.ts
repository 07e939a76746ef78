import { showDuration } from '../../base/quantity.js'
import type { EventRule, Events, Signature } from '../../model/events.js'
import { ifStated } from '../../model/open.js'
import { code, list, orOpen, prose, type Row, templateCell, words } from './cell.js'
import { ownDescription } from './notes.js'
import { type Setting, settingsOf } from './scope.js'

export const showSignature = (signature: Signature): string =>
  signature.kind === 'HMAC-SHA256' ? `HMAC-SHA256 in header ${signature.header}` : signature.kind

export const eventRow = ({ type, when, onlyIf, description }: EventRule): Row => ({
  event: words(type),
  when: orOpen(when, (triggers) => list(triggers.map(({ action, resource }) => words(`${action} ${resource}`)))),
  onlyIf: orOpen(onlyIf, ({ text }) => code(text)),
  description: prose(ownDescription({ description })),
})

export const eventSettings = ({ signature, retries, stream, version }: Events): Setting[] =>
  settingsOf({
    Signature: orOpen(ifStated(signature), (stated) => words(showSignature(stated))),
    Retries: orOpen(ifStated(retries), (waits) => list(waits.map(showDuration).map(words)) ?? words('none')),
    Stream: orOpen(stream?.path, words),
    'Event version': orOpen(version, words),
  })

export const eventTemplates = ({ body }: Events): Setting[] =>
  settingsOf({ 'Event body': templateCell(ifStated(body)) })
