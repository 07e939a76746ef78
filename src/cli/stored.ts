import { Option } from 'commander'
import type { Tally } from '../store/dump/lines.js'

/** The `--db` option, which names the store that `dump` and `load` work on. */
export const storeOption = (): Option =>
  new Option('--db <store>', 'a SQLite file or a postgres:// URL').env('NINEFOLD_DB').makeOptionMandatory()

export function showTally({ record, event, delivery, counter, kept, holding }: Tally): string {
  const counted = (count: number, one: string, many = `${one}s`): string =>
    `${count.toLocaleString('en')} ${count === 1 ? one : many}`
  const first = [counted(record, 'record'), counted(event, 'event'), counted(delivery, 'delivery', 'deliveries')]
  if (holding > 0) first.push(counted(holding, 'file'))
  return `${first.join(', ')}, ${counted(counter, 'counter')} and ${counted(kept, 'kept value')}`
}
