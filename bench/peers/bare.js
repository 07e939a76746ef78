// The floor: node:http with replies made beforehand, and nothing checked or stored.
import { createServer } from 'node:http'
import { storedOrder } from '../contracts/plain.js'

const one = JSON.stringify(storedOrder(1))
const page = `[${Array(20).fill(one)}]`

const server = createServer((request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': body.length }).end(body)
  if (request.method === 'POST') request.resume().on('end', () => send(201, one))
  else send(200, request.url.includes('?') ? page : one)
})
server.listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`))
