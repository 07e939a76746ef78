import { expect, it } from 'vitest'
import { fillPath, parameterNames } from './path-template.js'
import { Router } from './router.js'

const router = new Router<string>()
for (const route of [
  'GET /',
  'GET /kites/{id}',
  'DELETE /kites/{id}',
  'GET /kites/advice',
  'GET /kites/{kite}/tails',
  'POST /kites/{id}:launch',
  'GET /{account}/builds/status',
  'GET /files/{name}.{ext}',
  'GET /compare/{base}...{head}',
  'GET /sites/',
  'GET /café/$all',
  'GET /notes/{name}',
  'GET /notes/{id}',
  'POST /token#refresh',
  'POST /token',
  'POST /replies?beta=true',
  'POST /replies',
]) {
  const [method, template] = route.split(' ') as [string, string]
  router.add(method, template, template)
}

function outcome(request: string) {
  const [method, path, query] = request.split(/[ ?]/) as [string, string, string?]
  const match = router.match(method, path, query)
  if (match.kind === 'found') return [match.value, ...[...match.params].map((pair) => pair.join('='))].join(' ')
  return match.kind === 'wrong method' ? `only ${match.allowed.toSorted()}` : match.kind
}

it.each([
  ['GET /', '/'],
  ['GET /kites/advice', '/kites/advice'],
  ['HEAD /kites/7', '/kites/{id} id=7'],
  ['GET /kites/advice/tails', '/kites/{kite}/tails kite=advice'],
  ['DELETE /kites/advice', '/kites/{id} id=advice'],
  ['PUT /kites/advice', 'only DELETE,GET,HEAD'],
  ['GET /kites/builds/status', '/{account}/builds/status account=kites'],
  ['POST /kites/a:b:launch', '/kites/{id}:launch id=a:b'],
  ['POST /kites/:launch', 'only DELETE,GET,HEAD'],
  ['GET /files/a.tar.gz', '/files/{name}.{ext} name=a.tar ext=gz'],
  ['GET /files/.gz', 'not found'],
  ['GET /files/a.', 'not found'],
  ['GET /compare/v1.0...v1.1', '/compare/{base}...{head} base=v1.0 head=v1.1'],
  ['GET /sites', '/sites/'],
  ['GET /kites/7/', '/kites/{id} id=7'],
  ['GET /kites//tails', 'not found'],
  ['GET /kites/a%2fb', '/kites/{id} id=a%2Fb'],
  ['GET /kites/%61dvice', '/kites/advice'],
  ['GET /kites/100%', '/kites/{id} id=100%25'],
  ['GET /kites/%FF', '/kites/{id} id=%FF'],
  ['GET /caf%c3%a9/%24all', '/café/$all'],
  ['POST /token', '/token'],
  ['POST /replies', '/replies'],
  ['POST /replies?a=1&beta=true', '/replies?beta=true'],
  ['OPTIONS *', 'not found'],
])('%s', (request, expected) => expect(outcome(request)).toBe(expected))

it('offers identical templates as rivals', () => {
  expect(router.match('GET', '/notes/7')).toMatchObject({
    value: '/notes/{name}',
    rivals: [{ value: '/notes/{id}', params: new Map([['id', '7']]) }],
  })
})

it('finishes on a segment that nearly fits everywhere', () => {
  expect(outcome(`GET /compare/${'..a'.repeat(300_000)}`)).toBe('not found')
})

it('fills a template', () => {
  expect(parameterNames('/a/{b}.{c}?d={e}')).toEqual(['b', 'c'])
  expect(fillPath('/é/{b}:go?x=1#part', { b: 'a/b ü' })).toBe('/%C3%A9/a%2Fb%20%C3%BC:go?x=1')
  expect(() => fillPath('/{constructor}', {})).toThrow('no value for {constructor}')
})
