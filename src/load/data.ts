import { isList, isObject, type Json } from '../base/json.js'
import { readTextFile } from '../base/text-file.js'
import { readYaml } from './yaml/read-yaml.js'
import { Unreadable } from './yaml/unreadable.js'

const FORM = 'A data file lists the records of each resource: {"Customer": [{…}, {…}]}.'

/** The records of a data file, by resource or collection. Whether they fit the contract is for the engine to say. */
export function readData(file: string): Json {
  const root = readYaml(readTextFile(file), file)
  if (!isObject(root.value)) {
    throw new Unreadable(root.exists ? 'The file does not name any resource.' : 'The file is empty.', FORM, root.at)
  }
  for (const [name, records] of root.entries()) {
    if (name === '$schema' || isObject(records.value)) continue
    if (!isList(records.value))
      throw new Unreadable(`"${name}" is neither a list of records nor one record.`, FORM, records.at)
    const stray = records.value.findIndex((record) => !isObject(record))
    if (stray >= 0) throw new Unreadable(`Item ${stray + 1} of "${name}" is not a record.`, FORM, records.get(stray).at)
  }
  return root.value
}
