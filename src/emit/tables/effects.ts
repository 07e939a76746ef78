import { type Effect, showCause } from '../../model/effects.js'
import { showDoes } from '../../model/endpoints.js'
import { code, list, orOpen, prose, type Row, setsCell, words } from './cell.js'

export const effectRow = ({ when, onlyIf, forEach, does, selects, sets, description }: Effect): Row => ({
  when: orOpen(when, (causes) => list(causes.map(showCause).map(words))),
  onlyIf: orOpen(onlyIf, ({ text }) => code(text)),
  forEach: orOpen(forEach, ({ text }) => code(text)),
  does: orOpen(does, (stated) => words(showDoes(stated))),
  selects: orOpen(selects, ({ text }) => code(text)),
  sets: setsCell(sets),
  description: prose(description),
})
