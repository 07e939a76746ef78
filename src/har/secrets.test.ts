import { expect, test } from 'vitest'
import { isSecretName, maybeSecretName } from './secrets.js'

const names = (text) => text.split(/\s+/)

test.each(
  names(`password user[password] newPassword password_confirmation client_secret access_token refreshToken token api_key
    apikey X-API-Key X-Shop-Key privateKey Authorization X-Hub-Signature-256 X-Session-Id JSESSIONID X-CSRF-Token pin`),
)('%s is a secret', (name) => expect(isSecretName(name)).toBe(true))

test.each(
  names(`Idempotency-Key X-Idempotency-Key page_token nextPageToken continuationToken cursor token_type max_tokens_used
    password_changed_at sort_key public_key keyword monkey author bypass WWW-Authenticate Access-Control-Allow-Credentials`),
)('%s is none', (name) => expect(isSecretName(name) || maybeSecretName(name)).toBe(false))

test.each(names('key project_key sig'))('%s may be one', (name) =>
  expect([isSecretName(name), maybeSecretName(name)]).toEqual([false, true]),
)
