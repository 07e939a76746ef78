- about: An env is created with defaults and read by name.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: checkout-fix, repo: shop }
      expect: { status: 201, json: { branch: main, size: s, pinned: false, state: building, created_at: $present } }
    - request: GET /v0/envs/checkout-fix
      expect: { status: 200, json: { name: checkout-fix, repo: shop } }
- about: A name that breaks the pattern is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: Bad_Name, repo: shop }
      expect: { status: 400, json: { err: invalid } }
- about: A name cannot be taken twice.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: alpha, repo: shop }
      expect: { status: 201 }
    - request: POST /v0/envs
      json: { name: alpha, repo: docs }
      expect: { status: 409, json: { err: name_taken } }
- about: A pinned env must be unpinned before deletion.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: alpha, repo: shop, pinned: true }
      expect: { status: 201 }
    - request: DELETE /v0/envs/alpha
      expect: { status: 409, json: { err: pinned } }
    - request: PATCH /v0/envs/alpha
      json: { pinned: false }
      expect: { status: 200, json: { pinned: false } }
    - request: DELETE /v0/envs/alpha
      expect: { status: 204 }
    - request: GET /v0/envs/alpha
      expect: { status: 404, json: { err: no_such_env } }
- about: Branch and size can be changed.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: alpha, repo: shop }
      expect: { status: 201 }
    - request: PATCH /v0/envs/alpha
      json: { branch: next, size: l }
      expect: { status: 200, json: { branch: next, size: l, repo: shop } }
- about: An env sleeps only once it is up.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: alpha, repo: shop }
      expect: { status: 201 }
    - request: POST /v0/envs/alpha/sleep
      expect: { status: 409, json: { err: bad_state } }
    - request: POST /v0/envs/alpha/ready
      expect: { status: 200, json: { state: up } }
    - request: POST /v0/envs/alpha/sleep
      expect: { status: 200, json: { state: asleep } }
- about: The list is filtered by repo and sorted by name.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v0/envs
      json: { name: zulu, repo: shop }
      expect: { status: 201 }
    - request: POST /v0/envs
      json: { name: kilo, repo: docs }
      expect: { status: 201 }
    - request: POST /v0/envs
      json: { name: alpha, repo: shop }
      expect: { status: 201 }
    - request: GET /v0/envs?repo=shop
      expect: { status: 200, json: { envs: [{ name: alpha }, { name: zulu }], count: 2 } }
- about: Only the health check works without a token.
  steps:
    - request: GET /v0/envs
      expect: { status: 401, json: { err: no_auth } }
    - request: GET /v0/healthz
      expect: { status: 200, json: { ok: true } }
