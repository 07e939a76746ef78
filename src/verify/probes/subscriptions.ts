import { preciseNow } from '../../base/clock.js'
import { type Json, own } from '../../base/json.js'
import { type Contract, resourcesOf } from '../../model/contract.js'
import { ifStated } from '../../model/open.js'
import { fieldWith, isServerOwned, type Resource } from '../../model/resources.js'
import { type Due, dueBy, type Listener } from '../events/audit.js'
import { type Message, readMessage } from '../events/message.js'
import { headerOf, jsonOf } from '../exchange/message.js'
import { resourceOf } from '../exchange/schemas.js'
import type { Answer, Delivery, Inbox } from '../http/receiver.js'
import type { Actor } from '../oracle/actor.js'
import { Evaluator } from '../oracle/evaluator.js'
import { hidingOf } from '../oracle/hiding.js'
import type { Entry } from '../oracle/ledger.js'
import type { Raised } from '../oracle/raise.js'
import { readersOf, type Sight } from '../oracle/sight.js'
import { objectOf } from '../oracle/values.js'
import { type Call, withInput } from '../run/call.js'
import type { ProbeContext } from '../run/probe-context.js'
import { endpointsFor } from '../setup/endpoints.js'
import { make } from '../setup/prepare.js'
import { fits, freshText } from '../setup/samples.js'
import { Skip, unlessSkipped } from '../skip.js'
import { prepared } from './calls.js'

export const subscriptionResources = (contract: Contract): Resource[] =>
  resourcesOf(contract).filter((resource) => fieldWith(resource, 'webhook url'))

/** A subscription of verify's, with the inbox that its deliveries go to. */
export class Subscription implements Listener {
  readonly channel = 'webhooks'
  readonly since = preciseNow()
  #isEnded = false
  readonly #messages: Message[] = []

  private constructor(
    private readonly contract: Contract,
    readonly entry: Entry,
    readonly inbox: Inbox,
    /** The caller that gave it its address. If that is not its maker, it gets only what both could read. */
    private readonly addressedBy: Actor | undefined,
  ) {}

  /** Creates a subscription with a new inbox. With `byUpdate`, it is first made for other events, and then changed. */
  static async make(
    context: ProbeContext,
    resource: Resource,
    requirements: { caller?: Actor; types: readonly string[]; answer?: Answer; byUpdate?: boolean },
  ): Promise<Subscription> {
    const { contract, run } = context
    if (!run.receiver) throw new Skip('the service cannot reach verify’s receiver: give --receiver-url')
    const inbox = run.receiver.open(requirements.answer)
    const [url, events, secret] = (['webhook url', 'webhook events', 'webhook secret'] as const).map((rule) =>
      fieldWith(resource, rule),
    )
    const types = requirements.types
      .filter((type) => !events?.schema.items || fits(events.schema.items, type))
      .slice(0, events?.schema.maxItems)
    const key = `whsec_${Buffer.from(freshText()).toString('base64')}`
    const members = objectOf([
      [url?.name ?? '', inbox.url],
      [events?.name ?? '', events && types],
    ])
    const chosen = secret && !isServerOwned(secret) && fits(secret.schema, key) ? objectOf([[secret.name, key]]) : {}
    const [update] = requirements.byUpdate ? endpointsFor(contract, resource.name, 'update', 'replace') : []
    const change = (call: Call): Call => withInput(call, members)
    const made = await context.arrange(
      (setup) =>
        make(setup, resource.name, {
          caller: requirements.caller,
          change: (call) => withInput(update ? call : change(call), chosen),
        }),
      3,
    )
    const keep = (call: Call): Call =>
      update?.does.kind === 'update' ? { ...call, input: members } : withInput(change(call), chosen)
    const changing = update && (await prepared(context, update, { target: made, change: keep }, 2))
    const entry = changing ? await context.perform(changing) : made
    const now = Date.now()
    for (const caller of [made.by, changing ? changing.caller : made.by])
      if (
        (await hidingOf(new Evaluator(contract, caller, { earliest: now, latest: now }), entry, context.ledger)) !==
        'visible'
      )
        throw new Skip(`the ${resource.name} may not be visible to the caller that it acts for`)
    const subscription = new Subscription(contract, entry, inbox, changing ? changing.caller : made.by)
    run.transport.secrets.add(subscription.secret)
    return subscription
  }

  get name(): string {
    return `the ${this.#isEnded ? 'deleted ' : ''}subscription of ${this.entry.by?.id ?? 'verify'}`
  }

  #field(rule: 'webhook events' | 'webhook secret'): Json | undefined {
    const name = fieldWith(this.entry.resource, rule)?.name
    return name === undefined || this.entry.unseen.has(name) ? undefined : own(this.entry.fields, name)
  }

  get secret(): string | undefined {
    const secret = this.#field('webhook secret')
    const isUsable =
      ifStated(this.contract.events.signature)?.kind !== 'Standard Webhooks' || /^whsec_[\w+/=]+$/.test(String(secret))
    return typeof secret === 'string' && isUsable ? secret : undefined
  }

  /** Deletes the subscription. Returns whether it could be deleted. */
  async end(context: ProbeContext): Promise<boolean> {
    const [endpoint] = endpointsFor(this.contract, this.entry.resource.name, 'delete')
    this.#isEnded =
      endpoint !== undefined &&
      (await unlessSkipped(async () =>
        context.perform(await prepared(context, endpoint, { target: this.entry }, 1)),
      )) !== undefined
    return this.#isEnded
  }

  read(delivery: Delivery): Message {
    const isStandard = ifStated(this.contract.events.signature)?.kind === 'Standard Webhooks'
    return readMessage(this.contract, jsonOf(delivery), {
      id: isStandard ? headerOf(delivery, 'webhook-id') : undefined,
    })
  }

  messages(): readonly Message[] {
    this.#messages.push(...this.inbox.deliveries.slice(this.#messages.length).map((delivery) => this.read(delivery)))
    return this.#messages
  }

  /**
   * What the subscriber may see of an event's record. Undefined for a resource that no endpoint reads, which goes whole
   * to its tenant's and owner's subscribers.
   */
  sight({ self, audience }: Raised): Sight | undefined {
    const sight = readersOf(this.contract, self.resource).length > 0 ? audience.get(this.entry.by) : undefined
    return sight && !audience.get(this.addressedBy)?.isWhole ? { ...sight, isWhole: false } : sight
  }

  due(event: Raised): Due {
    const { rule, self } = event
    const due = dueBy(this.sight(event))
    const { resource, by } = this.entry
    const types = this.#field('webhook events')
    // A subscription that has no tenant or owner of its own says nothing of whose records it may see.
    const scopes = (['tenant', 'owner'] as const).filter((scope) => fieldWith(self.resource, scope))
    const differs = (scope: 'tenant' | 'owner'): boolean =>
      scope === 'tenant' ? by?.tenant !== self.by?.tenant : by?.id !== self.by?.id
    if (scopes.some((scope) => fieldWith(resource, scope) && differs(scope)) || due === 'hidden') return 'hidden'
    if (self.key === this.entry.key) return 'maybe'
    if (this.#isEnded || (Array.isArray(types) && !types.includes(rule.type))) return 'unasked'
    const isSelected =
      !this.sight(event) &&
      this.contract.endpoints.some((each) => each.selects && resourceOf(this.contract, each) === self.resource)
    return !isSelected && scopes.every((scope) => fieldWith(resource, scope)) ? due : 'maybe'
  }
}
