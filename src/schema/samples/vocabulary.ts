import { HOST, MAIL_DOMAIN } from './hosts.js'
import { endingIn, having, type Setting } from './setting.js'

type Make = (setting: Setting) => string

const oneOf = (choices: string): Make => {
  const list = choices.split(', ')
  return ({ random }) => random.pick(list)
}
const always =
  (text: string): Make =>
  () =>
    text
const digits = ({ random }: Setting, count: number): string => random.text(count, '0123456789')
const hex = ({ random }: Setting, count: number): string => random.text(count, '0123456789abcdef')

const given = oneOf('Ada, Amir, Chloe, Diego, Elena, Hana, Jonas, Kofi, Lena, Mateo, Nadia, Omar, Priya, Sven, Yuki')
const family = oneOf('Adler, Baker, Costa, Dubois, Haddad, Ito, Jensen, Kim, Moreno, Novak, Okafor, Patel, Rossi')
const quality = oneOf('Amber, Bright, Cedar, Coastal, Golden, Maple, Northern, Quiet, Silver, Summer, Urban, Willow')
const thing = oneOf('Atlas, Bridge, Canvas, Compass, Garden, Harbor, Lantern, Meadow, Orchard, Summit, Trail, Valley')
const sentence = oneOf(
  'Ready for review., Added during the weekly planning., Check the details before Friday., ' +
    'Shared with the whole team., Kept for the next release., Updated after the last call.',
)

const person: Make = (setting) => `${given(setting)} ${family(setting)}`
export const title: Make = (setting) => `${quality(setting)} ${thing(setting)}`
export const slug: Make = (setting) => `${title(setting).toLowerCase().replace(' ', '-')}-${digits(setting, 4)}`
export const word: Make = (setting) => thing(setting).toLowerCase()
const login: Make = (setting) => `${given(setting).toLowerCase()}${digits(setting, 5)}`
const email: Make = (setting) =>
  `${person(setting).toLowerCase().replace(' ', '.')}${digits(setting, 4)}@${MAIL_DOMAIN}`
const url: Make = (setting) => `https://${HOST}/${slug(setting)}`
const host: Make = (setting) => `${slug(setting)}.${HOST}`
/** Made-up addresses and numbers, from the ranges that are set aside for documentation and for fiction. */
const ipv4: Make = ({ random }) => `192.0.2.${random.integer(1, 254)}`
const phone: Make = (setting) => `+1202555${`01${digits(setting, 2)}`}`
const secret: Make = ({ random }) => `${random.text(21)}Aa1`
const base64: Make = (setting) => Buffer.from(title(setting)).toString('base64')

export const HOST_NAME = endingIn('host host_?name domains? domain_name fqdn')
const PEOPLE = having('user customer person contact author owner member employee guest admin holder recipient')

export const BY_FORMAT: ReadonlyMap<string, Make> = new Map(
  Object.entries<Make>({
    ...{ email, 'idn-email': email, hostname: host, 'idn-hostname': host, ipv4, 'phone-number': phone },
    ...{ uri: url, url, iri: url, 'uri-reference': url, 'iri-reference': url, 'uri-template': url },
    ...{ byte: base64, base64, password: secret, duration: always('PT30M'), regex: always('^[a-z]+$') },
    uuid: ({ random }) => random.uuid(),
    ipv6: (setting) => `2001:db8::${hex(setting, 4)}`,
    'json-pointer': (setting) => `/${word(setting)}`,
    'relative-json-pointer': (setting) => `0/${word(setting)}`,
    int64: (setting) => `1${digits(setting, 8)}`,
    decimal: ({ random }) => `${random.integer(1, 99)}.50`,
  }),
)

/** How to make a text for a field, by its name. The first pattern that fits counts. */
export const BY_NAME: readonly (readonly [RegExp, Make])[] = [
  [endingIn('e_?mails? e_?mail_address'), email],
  [endingIn('urls? uris? href links? website homepage endpoint callback'), url],
  [HOST_NAME, host],
  [endingIn('ip ip_address ipv4'), ipv4],
  [endingIn('phone phone_number mobile telephone fax'), phone],
  [endingIn('first_?name given_name forename middle_name'), given],
  [endingIn('last_?name family_name surname'), family],
  [endingIn('user_?name login handle nickname'), login],
  [endingIn('file_?name'), (setting) => `${slug(setting)}.pdf`],
  [endingIn('(?:company|organi[sz]ation|business)(?:_name)?'), (setting) => `${title(setting)} Ltd`],
  [endingIn('full_name author owner by'), person],
  [endingIn('name'), (setting) => (PEOPLE.test(`${setting.owner}_${setting.name}`) ? person : title)(setting)],
  [endingIn('description summary notes? comment message text body content details? reason bio'), sentence],
  [endingIn('currency currency_code'), oneOf('USD, EUR, GBP')],
  [endingIn('country country_code'), oneOf('US, DE, GB, FR, JP')],
  [endingIn('city town locality'), oneOf('Lisbon, Oslo, Portland, Kyoto, Leeds, Lyon')],
  [endingIn('street address line_?1'), (setting) => `${setting.random.integer(1, 240)} ${thing(setting)} Street`],
  [endingIn('zip zip_?code post_?code postal_code'), (setting) => `9${digits(setting, 4)}`],
  [endingIn('locale language lang'), always('en')],
  [endingIn('time_?zone tz'), oneOf('Europe/Lisbon, America/New_York, Asia/Tokyo')],
  [endingIn('colou?r'), (setting) => `#${hex(setting, 6)}`],
  [endingIn('version'), ({ random }) => `1.${random.integer(0, 9)}.0`],
  [endingIn('status state'), always('active')],
  [endingIn('mime_?type content_type media_type'), always('application/json')],
  [endingIn('type kind category role'), always('standard')],
  [endingIn('password secret token key signature nonce cursor'), secret],
  [endingIn('hash sha digest checksum fingerprint etag'), (setting) => hex(setting, 40)],
  [endingIn('amount price total balance cost'), ({ random }) => `${random.integer(5, 199)}.00`],
  [having('num count quantity'), always('1')],
  [endingIn('last_?4'), (setting) => digits(setting, 4)],
  [endingIn('number'), (setting) => `1${digits(setting, 7)}`],
  [endingIn('code sku reference ref'), (setting) => `${word(setting).slice(0, 3).toUpperCase()}-${digits(setting, 5)}`],
  [endingIn('path'), (setting) => `/${slug(setting)}`],
  [endingIn('slug'), slug],
  [endingIn('tags? labels? scopes?'), word],
]
