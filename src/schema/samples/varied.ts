import type { Faker, SexType } from '@faker-js/faker'
import { Random } from '../../base/random.js'
import type { Schema } from '../../model/schema.js'
import { fakerFor } from './faker.js'
import { HOST, MAIL_DOMAIN } from './hosts.js'
import { endingIn, ID, type Setting } from './setting.js'

type Make = (faker: Faker, setting: Setting) => string

const OF_A_PERSON =
  /(?:^|_)(?:(?:first|last|given|family|full|display|user)_?)?(?:name|surname|forename|login|handle|e_?mails?(?:_address)?)$/

/** The person that a field is about. Fields of one object that start alike, such as `buyer_name` and `buyer_email`, agree. */
function personIn({ name, objectSeed, now }: Setting): { first: string; last: string; number: number } {
  const random = Random.seeded(`${objectSeed} ${name.replace(OF_A_PERSON, '')}`)
  const { person } = fakerFor({ random, now })
  const sex = random.pick<SexType>(['female', 'male'])
  return { first: person.firstName(sex), last: person.lastName(sex), number: random.integer(2, 99) }
}

const ofPerson =
  (write: (person: ReturnType<typeof personIn>) => string): Make =>
  (_, setting) =>
    write(personIn(setting))

const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '')
const capitalised = (text: string): string => text.replace(/(?<=^| )\w/g, (letter) => letter.toUpperCase())

const fullName = ofPerson(({ first, last }) => `${first} ${last}`)
const email = ofPerson(({ first, last }) => `${letters(first)}.${letters(last)}@${MAIL_DOMAIN}`)
const company: Make = (faker) => faker.company.name()
const product: Make = ({ commerce }) => commerce.productName()
const phrase: Make = (faker) => capitalised(`${faker.company.buzzAdjective()} ${faker.company.buzzNoun()}`)
const tag: Make = (faker) => letters(faker.company.buzzAdjective())
const slug: Make = (faker) => `${letters(faker.color.human())}-${letters(faker.company.buzzNoun())}`
const sentence: Make = (faker) =>
  `${faker.company.catchPhrase()} to ${faker.company.buzzVerb()} ${faker.company.buzzAdjective()} ${faker.company.buzzNoun()}.`

const ROLES =
  'author owner customer client recipient sender assignee guest holder patient student teacher driver buyer seller'
const GOODS = endingIn('products? items? goods tools? skus? variants? listings?')

/** How to name a thing, by what it is. */
const BY_KIND: readonly (readonly [RegExp, Make])[] = [
  [endingIn('compan(?:y|ies) organi[sz]ations? orgs? business vendors? suppliers? merchants? shops? stores?'), company],
  [endingIn('accounts? tenants? brands? publishers? payees? carriers? banks?'), company],
  [GOODS, product],
  [endingIn('pets? dogs? cats? animals?'), ({ animal }) => animal.petName()],
  [endingIn('books?'), ({ book }) => book.title()],
  [endingIn('songs? tracks? albums?'), ({ music }) => music.songName()],
  [endingIn('recipes? dish(?:es)? meals?'), ({ food }) => food.dish()],
  [endingIn('categor(?:y|ies) departments?'), ({ commerce }) => commerce.department()],
  [endingIn('tags? labels? topics?'), tag],
  [endingIn('repos? repositor(?:y|ies) buckets? branch(?:es)? channels? packages? queues?'), slug],
  [endingIn('domains? hosts? zones?'), (faker, setting) => `${slug(faker, setting)}.${HOST}`],
  [endingIn('files? attachments? documents? uploads?'), ({ system }) => system.commonFileName()],
  [endingIn('cit(?:y|ies) locations? stations? venues?'), ({ location }) => location.city()],
  [endingIn('countr(?:y|ies)'), ({ location }) => location.country()],
  [endingIn('tasks? todos? issues? tickets?'), (faker) => faker.company.buzzPhrase().replace(/^./, capitalised)],
  [endingIn(`${ROLES} users? people person contacts? members? employees? admins? profiles? vets? agents?`), fullName],
]

/** The words that a schema's name has beside its noun. */
const AFFIXES = /_(?:out|response|dto|model|resource|object|details?|full|base|input|request)$/

const nameOfThing: Make = (faker, setting) => {
  const kind = setting.name.replace(/_?(?:display_|friendly_)?(?:name|title|label)$/, '') || setting.owner
  const make = BY_KIND.find(([kinds]) => kinds.test(kind.replace(AFFIXES, '')))?.[1] ?? phrase
  return (make === fullName && !setting.name.endsWith('name') ? phrase : make)(faker, setting)
}

/** The first pattern that fits a field's name counts. */
const BY_NAME: readonly (readonly [RegExp, Make])[] = [
  [endingIn('e_?mails? e_?mail_address'), email],
  [endingIn('first_?name given_name forename'), ofPerson(({ first }) => first)],
  [endingIn('last_?name family_name surname'), ofPerson(({ last }) => last)],
  [endingIn('middle_name nickname'), ({ person }) => person.firstName()],
  [endingIn('user_?name login handle'), ofPerson(({ first, last, number }) => letters(first + last[0]) + number)],
  [endingIn(`full_?name by ${ROLES}`), fullName],
  [endingIn('file_?name'), ({ system }) => system.commonFileName()],
  [endingIn('company organi[sz]ation business employer brand manufacturer vendor supplier'), company],
  [endingIn('job_title occupation profession'), ({ person }) => person.jobTitle()],
  [endingIn('name title label'), nameOfThing],
  [endingIn('subject headline'), (faker) => faker.company.catchPhrase()],
  [endingIn('bio'), ({ person }) => person.bio()],
  [
    endingIn('description summary notes? comment text body content memo remarks? message'),
    (faker, setting) => (GOODS.test(setting.owner) ? faker.commerce.productDescription() : sentence(faker, setting)),
  ],
  [endingIn('city town locality'), ({ location }) => location.city()],
  [/(?:^|_)(?:street|street_address|line_?1|address_?1)$|^address$/, ({ location }) => location.streetAddress()],
  [endingIn('line_?2 address_?2'), ({ location }) => location.secondaryAddress()],
  [endingIn('zip zip_?code post_?code postal_code'), ({ location }) => location.zipCode('#####')],
  [endingIn('department category'), ({ commerce }) => commerce.department()],
  [endingIn('genre'), ({ book }) => book.genre()],
  [endingIn('isbn'), ({ commerce }) => commerce.isbn({ separator: '' })],
  [endingIn('slug'), slug],
  [
    endingIn('image photo picture avatar logo thumbnail'),
    (faker, setting) => `https://${HOST}/${slug(faker, setting)}.jpg`,
  ],
  [endingIn('tags? tag_list labels keywords?'), tag],
]

const MAIL_HEADER = /^(?:from|to|cc|bcc|reply_to)$/
const PHONE = endingIn('phone phone_number mobile telephone fax')

/** Texts that suit the field's name or its format, if there is a kind of text for it. */
export function variedTexts({ format, description = '' }: Schema, setting: Setting): string[] {
  if (PHONE.test(setting.name)) {
    // The numbers from 555-0100 to 555-0199 are set aside for fiction in every area.
    const [area, line] = [
      setting.random.pick([202, 212, 312, 415, 503, 617]),
      `01${setting.random.text(2, '0123456789')}`,
    ]
    return [`+1${area}555${line}`, `${area}555${line}`, `${area}-555-${line}`]
  }
  const isEmail =
    format === 'email' ||
    /^\S+@\S+\.\w+$/.test(ID.test(setting.name) ? '' : String(setting.examples[0])) ||
    (MAIL_HEADER.test(setting.name) && (/mail/.test(setting.owner) || /e-?mail/i.test(description)))
  const make = isEmail ? email : format ? undefined : BY_NAME.find(([names]) => names.test(setting.name))?.[1]
  return make ? [make(fakerFor(setting), setting)] : []
}
