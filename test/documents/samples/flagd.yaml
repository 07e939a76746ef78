- about: A flag is created with defaults and read by its key.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: payments }
      expect:
        status: 201
        json:
          key: new_checkout
          owner: payments
          description: ""
          percent: 0
          state: "off"
          version: 1
          created_at: "~^[0-9]{4}-"
    - request: GET /internal/v1/flags/new_checkout
      expect:
        status: 200
        json: { key: new_checkout, owner: payments }
- about: A bad key or percent is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: payments, percent: 101 }
      expect:
        status: 400
        json: { code: bad_input }
    - request: POST /internal/v1/flags
      json: { key: BAD KEY, owner: payments }
      expect:
        status: 400
        json: { code: bad_input }
- about: Keys are unique.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: payments }
      expect: { status: 201 }
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: search }
      expect:
        status: 409
        json: { code: exists }
- about: A patch bumps the version.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: payments }
      expect: { status: 201 }
      save: { id: /key }
    - request: "PATCH /internal/v1/flags/${id}"
      json: { percent: 25 }
      expect:
        status: 200
        json: { percent: 25, version: 2, owner: payments }
- about: Only an archived flag can be deleted.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: payments }
      expect: { status: 201 }
      save: { id: /key }
    - request: "DELETE /internal/v1/flags/${id}"
      expect:
        status: 409
        json: { code: bad_state }
    - request: "POST /internal/v1/flags/${id}/archive"
      expect:
        status: 200
        json: { state: archived }
    - request: "DELETE /internal/v1/flags/${id}"
      expect: { status: 204 }
    - request: "GET /internal/v1/flags/${id}"
      expect:
        status: 404
        json: { code: no_such_flag }
- about: A live flag cannot be archived but can be disabled.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: new_checkout, owner: payments }
      expect: { status: 201 }
      save: { id: /key }
    - request: "POST /internal/v1/flags/${id}/enable"
      expect:
        status: 200
        json: { state: "on" }
    - request: "POST /internal/v1/flags/${id}/archive"
      expect:
        status: 409
        json: { code: bad_state }
    - request: "POST /internal/v1/flags/${id}/disable"
      expect:
        status: 200
        json: { state: "off" }
- about: The list filters by owner and sorts by key.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /internal/v1/flags
      json: { key: zeta, owner: payments }
      expect: { status: 201 }
    - request: POST /internal/v1/flags
      json: { key: mid, owner: search }
      expect: { status: 201 }
    - request: POST /internal/v1/flags
      json: { key: alpha, owner: payments }
      expect: { status: 201 }
    - request: GET /internal/v1/flags?owner=payments
      expect:
        status: 200
        json:
          flags:
            - { key: alpha }
            - { key: zeta }
          count: 2
- about: The token is required.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /internal/v1/flags
      headers: { Authorization: null }
      expect:
        status: 401
        json: { code: no_auth }
