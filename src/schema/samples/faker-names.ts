import { isObject, type Json } from '../../base/json.js'

// Contracts were written for the faker of their day, mostly versions 5 and 6. These tables lead to today's methods.

const MODULES = new Map([
  ['name', 'person'],
  ['address', 'location'],
])

/** Each line is a method of today, and then its former names, after `MODULES` has been applied. */
const RENAMED = `
  person.fullName person.findName
  person.jobTitle person.title
  location.city location.cityName location.cityPrefix location.citySuffix
  location.street location.streetName location.streetPrefix location.streetSuffix
  location.state location.stateAbbr
  location.zipCode location.zipCodeByState
  location.countryCode random.locale
  company.name company.companyName company.companySuffix
  company.buzzPhrase company.bs
  company.buzzAdjective company.bsAdjective
  company.buzzVerb company.bsBuzz
  company.buzzNoun company.bsNoun
  color.human commerce.color
  color.rgb internet.color
  internet.username internet.userName
  image.avatar internet.avatar
  phone.number phone.phoneNumber phone.phoneNumberFormat
  finance.accountNumber finance.account
  finance.creditCardCVV finance.mask finance.maskedNumber
  number.int datatype.number random.number
  number.float datatype.float random.float
  number.bigInt datatype.bigInt
  string.uuid datatype.uuid random.uuid
  string.sample datatype.string
  string.hexadecimal datatype.hexadecimal datatype.hexaDecimal random.hexaDecimal
  string.alpha random.alpha
  string.alphanumeric random.alphaNumeric
  string.numeric random.numeric
  datatype.boolean random.boolean
  date.anytime datatype.datetime
  date.recent time.recent
  word.sample random.word
  word.words random.words
  helpers.arrayElement random.arrayElement helpers.randomize
  helpers.arrayElements random.arrayElements
  helpers.objectValue random.objectElement
  helpers.replaceSymbols helpers.replaceSymbolWithNumber
  helpers.fake fake
  image.url random.image image.image image.imageUrl image.urlLoremFlickr image.urlPlaceholder image.abstract
  image.url image.animals image.business image.cats image.city image.fashion image.food image.nature
  image.url image.nightlife image.people image.sports image.technics image.transport`

const METHODS = new Map(
  RENAMED.trim()
    .split(/\n\s*/)
    .flatMap((line) => {
      const [today = '', ...former] = line.split(' ')
      return former.map((name) => [name, today] as const)
    }),
)

/** The names of the options that these methods once took one after another. */
const POSITIONAL = new Map(
  Object.entries({
    'finance.amount': 'min max dec symbol autoFormat',
    'finance.iban': 'formatted countryCode',
    'commerce.price': 'min max dec symbol',
    'date.past': 'years refDate',
    'date.future': 'years refDate',
    'date.recent': 'days refDate',
    'date.soon': 'days refDate',
    'date.between': 'from to',
    'date.betweens': 'from to count',
    'location.latitude': 'max min precision',
    'location.longitude': 'max min precision',
    'person.fullName': 'firstName lastName',
    'internet.email': 'firstName lastName',
    'internet.username': 'firstName lastName',
    'internet.password': 'length memorable',
    'image.url': 'width height',
    'string.hexadecimal': 'length',
  }).map(([method, names]) => [method, names.split(' ')]),
)

/** The largest number that `datatype.number` gave unless told otherwise. */
const FORMER_MAX = 99_999

/** A call as today's faker takes it. */
export function modernised(written: string, args: readonly Json[]): [method: string, args: readonly Json[]] {
  const former = written.replace(/^faker\./, '').replace(/^\w+(?=\.)/, (module) => MODULES.get(module) ?? module)
  const method = METHODS.get(former) ?? former
  const [first] = args
  if (former === 'location.stateAbbr') return [method, [{ abbreviated: true }]]
  if (method === 'phone.number' && typeof first === 'string') return ['helpers.replaceSymbols', [first]]
  if (method !== former && /^number\.(int|float)$/.test(method)) {
    const { precision, min = 0, max } = isObject(first) ? first : { max: first }
    const isWhole = method === 'number.int' && (precision === undefined || precision === 1)
    const range = { min, max: max ?? Number(min) + FORMER_MAX }
    return isWhole ? [method, [range]] : ['number.float', [{ ...range, multipleOf: precision ?? 0.01 }]]
  }
  if (former === 'random.alpha' && isObject(first))
    return [method, [{ length: first.count, casing: first.upcase ? 'upper' : (first.casing ?? 'lower') }]]
  const names = first === undefined || isObject(first) ? undefined : POSITIONAL.get(method)
  return [method, names ? [Object.fromEntries(names.map((name, index) => [name, args[index] ?? undefined]))] : args]
}
