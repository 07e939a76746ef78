import { expect, test } from 'vitest'
import { inProject } from '../support/command.js'
import { served } from '../support/service.js'

test('people sign up, write, follow and favour, and each sees the others from their own side', async () => {
  const api = await served(inProject('examples/conduit/contract.md'))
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

test('errors are worded by field and by resource', async () => {
  const api = await served(inProject('examples/conduit/contract.md'))
  const user = { username: 'ada', email: 'ada@example.com', password: 'long enough' }
  const errorsFor = async (line, body?) => (await api(line, body)).json.errors
  await api('POST /api/users', { user })
  expect(await errorsFor('POST /api/users', { user: { ...user, username: '', password: 'short' } })).toEqual({
    username: ["can't be blank"],
    password: [expect.stringContaining('8')],
  })
  expect(await errorsFor('POST /api/users', { user: { ...user, username: 'bob' } })).toEqual({
    email: ['has already been taken'],
  })
  expect(await errorsFor('GET /api/profiles/bob')).toEqual({ profile: ['not found'] })
})
