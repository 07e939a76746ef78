// A relay on loopback that holds back what a server sends by a millisecond, as a network would.
import { connect, createServer } from 'node:net'

const [host, port] = process.argv.slice(2)

const relay = createServer({ noDelay: true }, (near) => {
  const far = connect({ host, port, noDelay: true })
  near.pipe(far)
  far.on('data', (bytes) => setTimeout(() => near.write(bytes), 1))
  near.on('error', () => far.destroy())
  far.on('error', () => near.destroy())
}).listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${relay.address().port}`))
