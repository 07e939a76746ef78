// An observatory uses the same resources as the first visit, with other values and in another order.
import { remove, replace, server, zone } from './records.js'

const [zones, keys] = [`${server}/zones`, `${server}/tsigkeys`]
const [vega, deneb] = [`${zones}/{vega.id}`, `${zones}/{deneb.id}`]

export default [
  [`GET ${keys}`],
  [`POST ${keys}`, { json: { name: 'dome', algorithm: 'hmac-sha384', key: 'ZG9tZQ==' }, save: 'dome' }],
  [`POST ${keys}`, { json: { name: 'dome', algorithm: 'hmac-sha256' } }],
  [`POST ${keys}`, { json: { name: 'lodge', algorithm: 'hmac-sha256' }, save: 'lodge' }],
  [`POST ${keys}`, { json: { name: 'shed', algorithm: 'caesar' } }],
  [`GET ${keys}/{dome.id}`],
  [`GET ${keys}`, { as: 'stranger' }],
  [`GET ${server}`],

  [`GET ${zones}/vega.example.`],
  [`POST ${zones}`, { json: zone('vega.example.', { account: 'lyra' }), save: 'vega' }],
  [`PATCH ${vega}`, { json: replace('cam.vega.example.', 'AAAA', 60, '2001:db8::7') }],
  [`PATCH ${vega}`, { json: replace('log.vega.example.', 'A', 900, '198.51.100.4', '198.51.100.5') }],
  [`PATCH ${vega}`, { json: replace('cam.vega.example.', 'AAAA', 60, 'somewhere') }],
  [`GET ${vega}`],
  [`POST ${zones}`, { json: zone('deneb.example.'), save: 'deneb' }],
  [`POST ${zones}`, { json: zone('altair.example') }],
  [`POST ${zones}`, { json: zone('deneb.example.') }],
  [`POST ${zones}`, { json: zone('rigel.example.'), as: 'nobody' }],
  [`POST ${keys}`, { text: '[unfinished' }],
  [`GET ${zones}?zone=deneb.example.`],
  [`GET ${zones}/deneb.example.`],
  ['GET /servers/faraway/tsigkeys'],

  [`GET ${vega}/cryptokeys`],
  [`POST ${vega}/cryptokeys`, { json: { keytype: 'csk', active: false }, save: 'signer' }],
  [`PUT ${vega}/cryptokeys/{signer.id}`, { json: { active: true } }],
  [`GET ${vega}/cryptokeys/{signer.id}`],
  [`GET ${deneb}/cryptokeys/{signer.id}`],

  [`GET ${deneb}/metadata/X-SITE`],
  [`POST ${deneb}/metadata`, { json: { kind: 'X-SITE', metadata: ['ridge', 'valley'] } }],
  [`GET ${deneb}/metadata`],
  [`PUT ${deneb}/metadata/X-SITE`, { json: { kind: 'X-SITE', metadata: ['summit'] } }],
  [`GET ${deneb}/metadata/X-SITE`],
  [`DELETE ${deneb}/metadata/X-SITE`],

  [`PUT ${deneb}`, { json: { account: 'cygnus' } }],
  [`GET ${deneb}`],
  [`PATCH ${deneb}`, { json: replace('cam.vega.example.', 'A', 60, '198.51.100.9') }],
  [`PATCH ${vega}`, { json: remove('log.vega.example.', 'A') }],
  [`GET ${zones}`],
  [`DELETE ${vega}`],
  [`GET ${vega}`],
  [`GET ${vega}/metadata`],
  [`GET ${zones}`],

  [`PUT ${keys}/{lodge.id}`, { json: { key: 'bG9kZ2U=' } }],
  [`DELETE ${keys}/{dome.id}`],
  [`DELETE ${keys}/{dome.id}`],
  [`GET ${keys}`],
  ['GET /servers'],
]
