import { hash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'
import { defineHandlers, type HandlerRequest } from 'ninefold'
import type { Contract } from './types.js'

type Request<Name extends keyof Contract['handlers']> = HandlerRequest<Contract, Name>
type Records = Request<'signIn'>['records']

const stretch = promisify<string, string, number, Buffer>(scrypt)

async function hashPassword(password: string, salt = randomBytes(16).toString('hex')): Promise<string> {
  return `${salt}:${(await stretch(password, salt, 32)).toString('hex')}`
}

/** Takes as long for an unknown user as for a known one. */
async function isPassword(password: string, stored = ':'): Promise<boolean> {
  const given = await hashPassword(password, stored.split(':')[0])
  return given.length === stored.length && timingSafeEqual(Buffer.from(given), Buffer.from(stored))
}

const tokenIn = (authorization = ''): string => authorization.replace(/^Token /i, '')

async function startSession(records: Records, user: string): Promise<string> {
  const token = randomBytes(24).toString('base64url')
  await records.Session.create({ digest: hash('sha256', token), user })
  return token
}

/** The contract's Roles cell has already made sure that there is a caller. */
const idOf = (caller: { id: string } | undefined): string => caller?.id ?? ''

const following =
  (wanted: boolean) =>
  async ({ self, run, records, caller }: Request<'follow' | 'unfollow'>) => {
    const pair = { follower: idOf(caller), followed: (await self()).id }
    const follow = await records.Follow.find(pair)
    if (wanted && !follow) await records.Follow.create(pair)
    if (!wanted && follow) await records.Follow.delete(follow.id)
    await run()
  }

const favouring =
  (wanted: boolean) =>
  async ({ self, run, records, caller }: Request<'favorite' | 'unfavorite'>) => {
    const pair = { user: idOf(caller), article: (await self()).slug }
    const favorite = await records.Favorite.find(pair)
    if (wanted && !favorite) await records.Favorite.create(pair)
    if (!wanted && favorite) await records.Favorite.delete(favorite.id)
    await run()
  }

export default defineHandlers<Contract>(
  {
    async signUp({ input, run, records }) {
      const user = await run({ passwordHash: await hashPassword(input.password) })
      return { ...user, token: await startSession(records, user.id) }
    },

    async signIn({ input, records, refuse }) {
      const user = await records.User.find({ email: input.email })
      const isRight = await isPassword(input.password, user?.passwordHash)
      if (!user || !isRight) return refuse('wrong_credentials')
      return { ...user, token: await startSession(records, user.id) }
    },

    async readAccount({ run, header }) {
      return { ...(await run()), token: tokenIn(header('Authorization')) }
    },

    async updateAccount({ input, run, header }) {
      const user = await run({
        passwordHash: input.password && (await hashPassword(input.password)),
        // A form that has been emptied sends empty text.
        bio: input.bio === '' ? null : input.bio,
        image: input.image === '' ? null : input.image,
      })
      return { ...user, token: tokenIn(header('Authorization')) }
    },

    async saveArticle({ run, records }) {
      for (const name of (await run()).tagList) {
        if (!(await records.Tag.get(name))) await records.Tag.create({ name })
      }
    },

    follow: following(true),
    unfollow: following(false),
    favorite: favouring(true),
    unfavorite: favouring(false),
  },
  {
    async caller({ secret, records, now }) {
      const session = await records.Session.get(hash('sha256', tokenIn(secret)))
      return session && new Date(session.expiresAt) > now ? { id: session.user, roles: [] } : undefined
    },

    error({ condition, code, message, fields, duplicated, resource }) {
      const complaint = (about: string, text: string) => ({ body: { errors: { [about]: [text] } } })
      if (code === 'wrong_credentials') return complaint('credentials', 'invalid')
      if (condition === 'unauthenticated') return complaint('token', 'is missing')
      if (duplicated) return complaint(duplicated, 'has already been taken')
      if (resource && (condition === 'not found' || condition === 'forbidden')) {
        return complaint(resource === 'User' ? 'profile' : resource.toLowerCase(), condition)
      }
      if (fields.length === 0) return complaint('body', message)
      const complaints = fields.map(({ path, message, value }) => [
        path.split('/').at(-1) || 'body',
        [value === '' ? "can't be blank" : message],
      ])
      return { body: { errors: Object.fromEntries(complaints) } }
    },
  },
)
