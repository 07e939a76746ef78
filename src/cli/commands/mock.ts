import { type Command, Option } from 'commander'
import { mockLoaded } from '../../api/mock.js'
import { counted } from '../../base/quantity.js'
import { loadAny } from '../../document/open.js'
import { MOST_FILLED, type Mock } from '../../mock/mock.js'
import { type Contract, shapeNamed } from '../../model/contract.js'
import { isPresumed } from '../../model/endpoint-facts.js'
import { webhooksOf } from '../../model/events.js'
import { rolesOf } from '../../server/auth/directory.js'
import { logOf } from '../../server/start.js'
import { showLocation } from '../../store/location.js'
import { addressesOf } from '../addresses.js'
import { banner, endpointsFact } from '../banner.js'
import { writeResult } from '../output.js'
import { addPrismFlags, fromLevel, noteIdleFlags, type PrismFlags } from '../prism-flags.js'
import { acceptPrismSpellings } from '../prism-spellings.js'
import { without } from '../quick-start.js'
import {
  addOrigins,
  addSwitch,
  option,
  type ServiceFlags,
  serviceOptionsFrom,
  wholeNumberUpTo,
  withServiceOptions,
} from '../service-options.js'
import { stopOnSignal } from '../stop-on-signal.js'

interface MockFlags extends ServiceFlags, PrismFlags {
  readonly cors?: string[] | false
  readonly seed?: string
  readonly fill?: number
  readonly strictParents?: boolean
  readonly dynamic?: boolean
  readonly webhookUrl?: string[]
  readonly allowRemoteWebhooks?: boolean
  readonly watch: boolean
  readonly controlToken?: string
}

export function define(command: Command): void {
  withServiceOptions(command, 'memory')
  command
    .addOption(
      option('--fill <count>', 'start each list with this many generated records').argParser(
        wholeNumberUpTo(MOST_FILLED),
      ),
    )
    .addOption(option('--seed <number>', 'make ids and generated data repeatable'))
    .addOption(
      option('--cors <origin>', 'let pages from this origin call the mock; alone, from any (default: local)').argParser(
        addOrigins,
      ),
    )
    .option('--no-cors', 'let no page call the mock')
    .addOption(
      option('--webhook-url <[name=]url>', 'send the webhooks that OpenAPI declares here (repeatable)').argParser(
        (url: string, earlier: string[] = []) => [...earlier, url],
      ),
    )
    .option('--no-watch', 'do not reload when the contract changes')
    .addOption(
      option('--control-token <token>', 'what the test controls ask for (default: none on loopback, else made up)'),
    )
  // A mock allows both anyway. It takes them so that one line of flags serves either command.
  for (const flag of ['--allow-open', '--allow-private-webhooks']) command.addOption(new Option(flag).hideHelp())
  addSwitch(command, '--strict-parents', 'answer 404 below an inferred parent that does not exist')
  addSwitch(command, '--allow-remote-webhooks', 'send declared webhooks and callbacks beyond loopback too')
  addSwitch(command, '-d, --dynamic', 'answer with generated data in place of examples')
  addPrismFlags(command)
  command
    .addHelpText(
      'after',
      `
Examples:
  ninefold mock spec.md
  ninefold mock openapi.yaml --fill 20
  ninefold mock orders.md --data records.json --seed 1
  curl -X POST http://127.0.0.1:4010/_ninefold/reset
  curl http://127.0.0.1:4010/_ninefold/clock -d '{"advance": "31 minutes"}'`,
    )
    .action(run)
  acceptPrismSpellings(command)
}

/** Says how many records were filled in, or offers to where the lists are empty. */
async function recordsFact({ runtime, definition }: Mock, { fill }: MockFlags): Promise<(readonly [string, string])[]> {
  const { contract } = definition
  if (fill) return [['Records', `generated, ${fill} for each list`]]
  const hasLists = contract.endpoints.some(
    (each) => each.does.kind === 'list' && !isPresumed(contract, shapeNamed(contract, each.does.resource)),
  )
  const isEmpty = hasLists && (await runtime.service.engine.store.reader.resources()).length === 0
  return isEmpty ? [['Records', 'none yet; --fill 10 starts each list with 10']] : []
}

function webhooksFact({ events }: Contract, { webhookUrl }: MockFlags): (readonly [string, string])[] {
  const { length } = webhooksOf(events)
  const where = webhookUrl ? `, sent to ${counted(webhookUrl.length, 'URL')}` : '; --webhook-url URL receives them'
  return length > 0 ? [['Webhooks', `${length} declared${where}`]] : []
}

async function run(file: string, flags: MockFlags): Promise<void> {
  const { cors, fill, seed, dynamic, ignoreExamples, errors, watch, controlToken, verboseLevel } = flags
  const shared = serviceOptionsFrom(flags, 'text')
  const log = verboseLevel ? fromLevel(verboseLevel, logOf(shared)) : logOf(shared)
  noteIdleFlags(flags, log)
  const options = {
    ...shared,
    log,
    cors: cors === false ? [] : cors,
    fill,
    strictParents: flags.strictParents,
    seed,
    dynamic,
    ignoreExamples,
    errors,
    webhookUrls: flags.webhookUrl,
    allowRemoteWebhooks: flags.allowRemoteWebhooks,
    watch,
    controlToken,
  }
  // Parsing has a few loops, which are optimised sooner without inlining. What follows is much code that runs briefly.
  const loaded = await without('turbo-inlining', () => loadAny(file, options))
  const { url, token, controls, close } = await without('turbofan', () => mockLoaded(loaded, options))
  stopOnSignal(close)
  const records = await recordsFact(controls, flags)
  const { contract, inferred, directory } = controls.definition
  const admitsAll = directory.admitsAll && contract.authentication.schemes.length > 0
  const { local } = addressesOf(url)
  writeResult(
    banner(loaded, contract, url, [
      endpointsFact(
        contract,
        inferred.size,
        contract.endpoints.some(({ declared }) => declared) ? 'examples or generated data' : '501',
      ),
      ...(flags.db === undefined ? [] : [['Store', showLocation(flags.db)] as const]),
      ...records,
      ...webhooksFact(contract, flags),
      ...(admitsAll ? [['Callers', 'any credential of the stated form, with every role'] as const] : []),
      ['Console', `${local}/_ninefold/`],
      ...(token !== undefined && controlToken === undefined
        ? [['Token', `${token} (for the console and the test controls)`] as const]
        : []),
    ]),
  )
  if (flags.callers !== undefined || !process.stdout.isTTY) return
  const { requestsToTry } = await import('../requests-to-try.js')
  const requests = requestsToTry(
    contract,
    local,
    admitsAll ? [{ id: 'anyone', secret: 'anything', roles: rolesOf(contract) }] : [],
  )
  if (requests) writeResult(requests)
}
