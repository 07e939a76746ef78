// All that the page takes from the rest of the package.
export { messageOf } from '../src/base/failure.js'
export { exactNumber, type Json, type JsonObject, own, parseJson, stringifyJson } from '../src/base/json.js'
export type { Place } from '../src/base/position.js'
export { LARGEST_FILE } from '../src/mock/console/largest-file.js'
export type * from '../src/mock/console/protocol.js'
export { escapeTarget } from '../src/mock/console/target.js'
export { isFile } from '../src/model/files.js'
