import { unlessEmpty } from '../../base/json.js'
import { ifStated } from '../../model/open.js'
import type { FormerName } from '../../model/resources.js'
import type { Report } from '../diagnostics/report.js'
import type { Cell } from './cell.js'
import { namesIn } from './items.js'
import { unquoted } from './quotes.js'
import { RowReader } from './row-reader.js'
import type { ShapeTable } from './tables.js'

const read = (cell: Cell): FormerName[] =>
  namesIn(cell, () => false).map((item) => ({ name: unquoted(item), at: item.at }))

/** Reads a shape's table `Renamed from`. */
export const readFormerNames = (report: Report, { name, formerNames }: ShapeTable): readonly FormerName[] | undefined =>
  unlessEmpty(
    formerNames.flatMap(
      (row) =>
        ifStated(new RowReader(report, 'formerNames', row, name.text).needed('renamedFrom', 'no records move', read)) ??
        [],
    ),
  )
