// A bakery sets up its zones and keys. This is the visit to learn from.
import { remove, replace, server, zone } from './records.js'

const [zones, keys] = [`${server}/zones`, `${server}/tsigkeys`]
const [bread, cake] = [`${zones}/{bread.id}`, `${zones}/{cake.id}`]

export default [
  ['GET /servers'],
  [`GET ${server}`],
  [`GET ${zones}`, { as: 'nobody' }],
  [`GET ${zones}`, { as: 'stranger' }],
  [`GET ${zones}`],

  [`POST ${zones}`, { json: zone('bread.test.'), save: 'bread' }],
  [`POST ${zones}`, { json: zone('cake.test.', { account: 'pastry' }), save: 'cake' }],
  [`POST ${zones}`, { json: zone('bread.test.') }],
  [`POST ${zones}`, { json: zone('no-final-dot.test') }],
  [`POST ${zones}`, { json: { kind: 'Native' } }],
  [`POST ${zones}`, { text: '{"name": ' }],
  [`GET ${bread}`],
  [`GET ${zones}/cake.test.`],
  [`GET ${zones}/pie.test.`],
  [`GET ${zones}`],
  [`GET ${zones}?zone=cake.test.`],
  ['GET /servers/elsewhere/zones'],

  [`PATCH ${bread}`, { json: replace('www.bread.test.', 'A', 300, '192.0.2.1') }],
  [`PATCH ${bread}`, { json: replace('bread.test.', 'TXT', 600, '"fresh daily"') }],
  [`PATCH ${bread}`, { json: replace('www.bread.test.', 'A', 300, 'not an address') }],
  [`PATCH ${bread}`, { json: replace('www.cake.test.', 'A', 300, '192.0.2.2') }],
  [`GET ${bread}`],
  [`PATCH ${bread}`, { json: remove('bread.test.', 'TXT') }],
  [`PUT ${cake}`, { json: { account: 'desserts' } }],
  [`GET ${cake}`],

  [`POST ${bread}/metadata`, { json: { kind: 'X-OWNER', metadata: ['ana'] } }],
  [`PUT ${bread}/metadata/X-OWNER`, { json: { kind: 'X-OWNER', metadata: ['ben'] } }],
  [`POST ${bread}/metadata`, { json: { kind: 'UNHEARD-OF', metadata: ['1'] } }],
  [`GET ${bread}/metadata/X-OWNER`],
  [`GET ${bread}/metadata`],
  [`DELETE ${bread}/metadata/X-OWNER`],
  [`GET ${bread}/metadata/X-OWNER`],

  [`POST ${cake}/cryptokeys`, { json: { keytype: 'csk', active: true }, save: 'signer' }],
  [`PUT ${cake}/cryptokeys/{signer.id}`, { json: { active: false } }],
  [`GET ${cake}/cryptokeys/{signer.id}`],
  [`GET ${bread}/cryptokeys`],
  [`GET ${cake}/cryptokeys/99`],

  [`POST ${keys}`, { json: { name: 'van', algorithm: 'hmac-sha256' }, save: 'van' }],
  [`POST ${keys}`, { json: { name: 'shop', algorithm: 'hmac-sha512', key: 'c2hvcA==' }, save: 'shop' }],
  [`POST ${keys}`, { json: { name: 'van', algorithm: 'hmac-sha256' } }],
  [`POST ${keys}`, { json: { name: 'odd', algorithm: 'rot13' } }],
  [`PUT ${keys}/{shop.id}`, { json: { key: 'bmV3' } }],
  [`GET ${keys}/{shop.id}`],
  [`GET ${keys}`],
  [`DELETE ${keys}/{van.id}`],
  [`GET ${keys}/{van.id}`],

  [`DELETE ${cake}`],
  [`DELETE ${cake}`],
  [`GET ${cake}/cryptokeys`],
  [`GET ${zones}`],
]
