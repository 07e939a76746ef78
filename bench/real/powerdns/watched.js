// What is put in after the first visit's writes, and the records that `verify` must leave as they are.
import { replace, server } from './records.js'

const [bread, cake] = [`${server}/zones/{bread.id}`, `${server}/zones/{cake.id}`]

export const writes = [
  [`PATCH ${cake}`, { json: replace('www.cake.test.', 'AAAA', 120, '2001:db8::1') }],
  [`POST ${server}/autoprimaries`, { json: { ip: '127.0.0.1', nameserver: 'ns1.bread.test', account: 'bakery' } }],
]

// Each set is read by itself, because a zone's SOA record holds a counter.
const set = (zone, name, type) => [
  `GET ${zone}?rrset_name=${name}&rrset_type=${type}`,
  'rrsets.name rrsets.type rrsets.ttl rrsets.records',
]

export default [
  [`GET ${bread}`, 'name kind account'],
  [`GET ${cake}`, 'name kind account'],
  set(bread, 'bread.test.', 'NS'),
  set(bread, 'www.bread.test.', 'A'),
  set(cake, 'cake.test.', 'NS'),
  set(cake, 'www.cake.test.', 'AAAA'),
  [`GET ${bread}/metadata/X-OWNER`, 'kind metadata'],
  [`GET ${cake}/cryptokeys/{signer.id}`, 'active published dnskey'],
  [`GET ${server}/tsigkeys/{van.id}`, 'name algorithm key'],
  [`GET ${server}/tsigkeys/{shop.id}`, 'name algorithm key'],
  [`GET ${server}/autoprimaries`, 'ip nameserver account'],
]
