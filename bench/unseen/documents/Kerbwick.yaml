- about: A permit is created and retrieved.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AB12CDE, zone: riverside, address: 9 Test Lane, months: 6, electric: true }
      expect: { status: 201 }
      save: { id: /id }
    - request: "GET /v1/permits/${id}"
      expect:
        {
          status: 200,
          json: { id: "${id}", plate: AB12CDE, zone: riverside, address: 9 Test Lane, months: 6, electric: true },
        }
- about: Defaults and server-set fields are filled in.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AB12CDE, zone: central, address: 9 Test Lane }
      expect: { status: 201, json: { object: permit, months: 12, electric: false, status: pending, created: $present } }
- about: A length of five months is refused and the parameter named.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AB12CDE, zone: central, address: 9 Test Lane, months: 5 }
      expect: { status: 400, json: { error: { type: invalid_request, param: months } } }
- about: The plate can be changed.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AB12CDE, zone: central, address: 9 Test Lane, electric: true }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v1/permits/${id}"
      json: { plate: XY99ZZZ }
      expect: { status: 200, json: { plate: XY99ZZZ, electric: true, zone: central } }
- about: A pending permit is deleted.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AB12CDE, zone: central, address: 9 Test Lane }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /v1/permits/${id}"
      expect: { status: 200, json: { id: "${id}", deleted: true } }
    - request: "GET /v1/permits/${id}"
      expect: { status: 404, json: { error: { type: resource_missing } } }
- about: A permit can be revoked only after it is issued.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AB12CDE, zone: central, address: 9 Test Lane }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/permits/${id}/revoke"
      expect: { status: 409, json: { error: { type: status_conflict } } }
    - request: "POST /v1/permits/${id}/issue"
      expect: { status: 200, json: { status: active } }
    - request: "POST /v1/permits/${id}/revoke"
      expect: { status: 200, json: { status: revoked } }
- about: The list pages with starting_after.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/permits
      json: { plate: AA1, zone: central, address: 1 Test Lane }
      expect: { status: 201 }
      save: { first: /id }
    - request: POST /v1/permits
      json: { plate: BB2, zone: north, address: 2 Test Lane }
      expect: { status: 201 }
    - request: GET /v1/permits?limit=1
      expect: { status: 200, json: { object: list, data: [{ plate: AA1 }], has_more: true } }
    - request: "GET /v1/permits?starting_after=${first}"
      expect: { status: 200, json: { data: [{ plate: BB2 }], has_more: false } }
- about: A request without a key is refused.
  steps:
    - request: GET /v1/permits
      expect: { status: 401, json: { error: { type: authentication_error } } }
