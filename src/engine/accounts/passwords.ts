import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto'

/** One of the costs that OWASP recommends for scrypt, which takes 16 MiB. A hash names its own, so this can rise. */
const COST = { ln: 14, r: 8, p: 5 }
const SALT_BYTES = 16
const HASH_BYTES = 32

/** The PHC string format, with costs low enough that no stored value can exhaust the memory. */
const STORED = /^\$scrypt\$ln=(1[0-7]),r=(8),p=([1-9]|10)\$([A-Za-z\d+/]{22})\$([A-Za-z\d+/]{43})$/

/** Node has four threads for such work, and files and name lookups need some too. */
const MOST_AT_ONCE = 2
const lanes: Promise<unknown>[] = []
let turn = 0

function stretch(password: string, salt: Buffer, { ln, r, p }: typeof COST): Promise<Buffer> {
  const options = { N: 2 ** ln, r, p, maxmem: 256 * 2 ** ln * r }
  const run = (): Promise<Buffer> =>
    new Promise((resolve, reject) =>
      // Keyboards differ in how they encode the same letters.
      scrypt(password.normalize('NFKC'), salt, HASH_BYTES, options, (error, key) =>
        error ? reject(error) : resolve(key),
      ),
    )
  turn = (turn + 1) % MOST_AT_ONCE
  const stretched = (lanes[turn] ?? Promise.resolve()).then(run, run)
  lanes[turn] = stretched
  return stretched
}

const unpadded = (bytes: Buffer): string => bytes.toString('base64').replace(/=+$/, '')

export const isPasswordHash = (text: string): boolean => STORED.test(text)

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES)
  return `$scrypt$ln=${COST.ln},r=${COST.r},p=${COST.p}$${unpadded(salt)}$${unpadded(await stretch(password, salt, COST))}`
}

/** Whether a password is the one that a hash was made of. Without a hash it is not, after the same work. */
export async function isPassword(password: string, stored: string | undefined): Promise<boolean> {
  const [, ln, r, p, salt, hash] = STORED.exec(stored ?? '') ?? []
  const cost = hash ? { ln: Number(ln), r: Number(r), p: Number(p) } : COST
  const given = await stretch(password, salt ? Buffer.from(salt, 'base64') : Buffer.alloc(SALT_BYTES), cost)
  return hash !== undefined && timingSafeEqual(given, Buffer.from(hash, 'base64'))
}
