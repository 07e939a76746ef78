import type { ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { codeOf, messageOf } from '../../base/failure.js'
import type { Exchange } from '../exchange.js'
import { tell } from '../log.js'
import type { Service } from '../service.js'

/** The `stream` of a reply that sends `pieces` as fast as the client reads them. `what` names them for the log. */
export const streamOf =
  ({ ceilings, log }: Service, { id }: Exchange, pieces: AsyncIterable<string | Uint8Array>, what: string) =>
  (response: ServerResponse): void => {
    response.setTimeout(ceilings.slowClient, () => response.writableNeedDrain && response.destroy())
    // The status has been sent, so a failure can only cut the reply short, which a client cannot take for a whole one.
    pipeline(pieces, response).catch((error) => {
      if (codeOf(error) !== 'ERR_STREAM_PREMATURE_CLOSE')
        tell(log, 'error', `Cannot send the rest of ${what}: ${messageOf(error)}`, { id })
    })
  }
