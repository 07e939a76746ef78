import fc from 'fast-check'
import { expect, it } from 'vitest'
import { EventStreamParser, writeEvent } from './event-stream.js'

it('keeps any text inside its own event', () => {
  const written = writeEvent({ id: '1\n\ndata: x', event: 'a\rid: 2', data: 'b\r\n\r\nevent: c' })
  expect(new EventStreamParser().push(written)).toEqual([{ id: '1  data: x', event: 'a id: 2', data: 'b\n\nevent: c' }])
})

it('reads the same events wherever the bytes are cut', () => {
  const bytes = Buffer.from(
    '\ufeff: hello\r\n\r\nid: 1\r\ndata:é\r\ndata\r\n\r\nretry: 5\rdata:  b\r\rdata: unfinished',
  )
  const property = fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
    const parser = new EventStreamParser()
    const ends = [...cuts.toSorted((a, b) => a - b), bytes.length]
    expect(ends.flatMap((end, index) => parser.push(bytes.subarray(ends[index - 1] ?? 0, end)))).toEqual([
      { id: '1', data: 'é\n' },
      { retry: 5, data: ' b' },
    ])
  })
  fc.assert(property, { seed: 5 })
})
