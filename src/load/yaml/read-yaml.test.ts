import { describe, expect, test } from 'vitest'
import { parseLeniently, readYaml } from './read-yaml.js'
import { writeYaml } from './write-yaml.js'

const read = (text, file = 'a.yaml') => readYaml(text, file)
const place = (root, ...path) => {
  const { line, column, length } = path.reduce((node, key) => node.get(key), root).at
  return [line, column, length]
}

describe('values', () => {
  test('plain scalars follow YAML 1.2, within JSON’s types', () => {
    expect(read('[NO, on, 2031-03-01, 1_000, 12:30, .inf, 1e999, 0x10, 1.50, True, ~]').value).toEqual([
      ...['NO', 'on', '2031-03-01', '1_000', '12:30', '.inf', '1e999'],
      ...[16, 1.5, true, null],
    ])
  })

  test.each(['a: 9223372036854775807', '{"a": 9223372036854775807}'])('%s is exact', (text) => {
    expect(read(text).value).toEqual({ a: 9223372036854775807n })
  })

  test('local keys win over merged ones', () => {
    expect(read('a: &a {x: 1, y: 2}\nb:\n  y: 3\n  <<: *a').value.b).toEqual({ x: 1, y: 3 })
  })

  test('brackets and quotes may close at the indentation of their key', () => {
    expect(read('a:\n  b: {\n    "c": 1\n  }\n  d: "one\n  two"').value).toEqual({ a: { b: { c: 1 }, d: 'one two' } })
  })

  test('__proto__ is a key like any other', () => {
    expect(Object.keys(read('__proto__: {a: 1}').value)).toEqual(['__proto__'])
  })

  test('a scalar can be had as it was typed', () => {
    const items = read('- 007\n- &v 1.10 # note\n- 1e3\n- True\n- *v').items()
    expect(items.map((item) => item.written)).toEqual(['007', '1.10', '1e3', 'True', '1.1'])
  })

  test('what is written is read back the same', () => {
    const value = { big: 2n ** 63n, texts: ['007', 'no', '1.0', '2031-03-01', '0x1F', '<<'], numbers: [1e21, 0.5, -3] }
    expect(read(writeYaml(value)).value).toEqual(value)
  })
})

describe('positions', () => {
  test('in YAML', () => {
    const root = read(`# top\na: &a\n  b: 'text'\nlist:\n  -\n  - { c: 12 }\nd:\n  <<: *a\n  e: |\n    self.x\n`)
    expect(place(root, 'a')).toEqual([2, 1, 1])
    expect(place(root, 'a', 'b')).toEqual([3, 7, 4])
    expect(place(root, 'list', 1, 'c')).toEqual([6, 10, 2])
    expect(place(root, 'd', 'b')).toEqual([3, 7, 4])
    expect(place(root, 'd', 'e')).toEqual([10, 5, 6])
    expect(place(root, 'd', 'missing')).toEqual([7, 1, 1])
  })

  test('in JSON', () => {
    const root = read('{\n\t"a\\"]": ["}", {"b": true}],\n\t"c": "text"\n}', 'a.json')
    expect(place(root, 'a"]', 1, 'b')).toEqual([2, 22, 4])
    expect(JSON.parse(JSON.stringify(root.get('c').at))).toEqual({ file: 'a.json', line: 3, column: 8, length: 4 })
  })
})

describe('refusals', () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n')

  test.each([
    ['a: 1\nb: 2\na: 3', 'a.yaml', /^a.yaml:3:1: The key "a" is written twice/],
    ['[{"a": 1,\n"a": 2}]', 'a.json', /^a.json:2:2: The key "a" is written twice/],
    ['{\n// note\n"a": 1}', 'a.json', /^a.json:2:1: This is not valid JSON/],
    ['a:\n\tb: 1', 'a.yaml', /^a.yaml:2:1: This is not valid YAML/],
    ['a: one\x92two\n  three', 'a.yaml', /^a.yaml:1:7: .*control character/],
    ['```yaml\na: 1\n```', 'a.yaml', /code fence/],
    ['a:\u00a01\nb: 2', 'a.yaml', /^a.yaml:1:3: A no-break space/],
    ['a: 1\n<<<<<<< ours\nb: 2', 'a.yaml', /^a.yaml:2:1: .*merge conflict/],
    ['a: 1\n---\nb: 2', 'a.yaml', /^a.yaml:2:1: .*several/],
    [`a0: &a0 x\n${bomb}`, 'a.yaml', /aliases repeat more than/],
    ['a: &a [*a]', 'a.yaml', /contains itself/],
    ['['.repeat(5000) + ']'.repeat(5000), 'a.json', /nested more than/],
  ])('case %#', (text, file, message) => {
    expect(() => read(text, file)).toThrow(message)
  })

  test('read leniently, the last of a repeated key counts', () => {
    expect(parseLeniently('a: 1\na: 2', 'a.yaml').root.value).toEqual({ a: 2 })
  })
})
