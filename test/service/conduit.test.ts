import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inProject, run, scratch } from '../support/command.js'
import { served } from '../support/service.js'

const [contract, handlers, types] = ['contract.md', 'handlers.ts', 'types.ts'].map((name) =>
  inProject(`examples/conduit/${name}`),
)

test('people sign up, write, follow and favour, and each sees the others from their own side', async () => {
  const api = await served(contract, { handlers })
  const signUp = async (username) => {
    const { json } = await api('POST /api/users', {
      user: { username, email: `${username}@example.com`, password: 'long enough' },
    })
    expect(json.user).toEqual({
      username,
      email: `${username}@example.com`,
      bio: null,
      image: null,
      token: expect.any(String),
    })
    return api.with({ authorization: `Token ${json.user.token}` })
  }
  const [ada, bob] = [await signUp('ada'), await signUp('bob')]
  const signIn = (password) => api('POST /api/users/login', { user: { email: 'ada@example.com', password } })
  await ada('PUT /api/user', { user: { password: 'another one' } })
  expect([(await signIn('long enough')).json, (await signIn('another one')).status]).toEqual([
    { errors: { credentials: ['invalid'] } },
    200,
  ])

  const { slug } = (
    await ada('POST /api/articles', {
      article: { title: 'Über Engines!', description: 'd', body: 'b', tagList: ['maths'] },
    })
  ).json.article
  expect(slug).toMatch(/^uber-engines-\w{6}$/)
  await bob('POST /api/profiles/ada/follow')
  await bob(`POST /api/articles/${slug}/favorite`)
  const author = { username: 'ada', bio: null, image: null }
  expect((await bob('GET /api/articles/feed')).json.articles).toMatchObject([
    { slug, favorited: true, favoritesCount: 1 },
  ])
  expect((await bob(`GET /api/articles/${slug}`)).json.article.author).toEqual({ ...author, following: true })
  expect((await api('GET /api/articles?favorited=bob&author=ada')).json).toMatchObject({
    articlesCount: 1,
    articles: [{ favorited: false, author: { following: false } }],
  })
  expect((await bob(`DELETE /api/articles/${slug}`)).json).toEqual({ errors: { article: ['forbidden'] } })
  expect((await api('GET /api/tags')).json).toEqual({ tags: ['maths'] })
  expect((await ada(`DELETE /api/articles/${slug}`)).status).toBe(204)
  expect((await api('GET /api/tags')).json).toEqual({ tags: [] })
})

test('types.ts is what export writes', async () => {
  expect((await run(['export', contract, '--to', 'types'])).stdout).toBe(readFileSync(types, 'utf8'))
})

test('the handlers compile against the package’s declarations, and a wrong field name does not', () => {
  const { folder, file } = scratch()
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(inProject(''), join(folder, 'node_modules/ninefold'))
  symlinkSync(inProject('node_modules/@types'), join(folder, 'node_modules/@types'))
  cpSync(inProject('examples/conduit'), folder, { recursive: true })
  file('wrong.ts', readFileSync(handlers, 'utf8').replace('{ email: input.email }', '{ emial: input.email }'))
  file('package.json', '{"type": "module"}')
  file(
    'tsconfig.json',
    JSON.stringify({
      compilerOptions: { strict: true, noEmit: true, skipLibCheck: true, module: 'NodeNext', types: ['node'] },
    }),
  )
  const { stdout } = spawnSync(process.execPath, [inProject('node_modules/typescript/bin/tsc')], {
    cwd: folder,
    encoding: 'utf8',
  })
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.ts.*emial/)])
})
