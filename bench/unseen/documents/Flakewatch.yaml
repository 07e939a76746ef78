- about: A suite is created, blocking by default, and read back.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201, json: { blocking: true, created_at: $present } }
      save: { suite: /id }
    - request: "GET /api/suites/${suite}"
      expect: { status: 200, json: { name: web, framework: jest } }
- about: A suite name is unique.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201 }
    - request: POST /api/suites
      json: { name: web, framework: junit }
      expect: { status: 409, json: { kind: conflict } }
- about: A failure rate above one is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201 }
      save: { suite: /id }
    - request: "POST /api/suites/${suite}/flakes"
      json: { test_name: login, failure_rate: 1.5 }
      expect: { status: 422, json: { kind: validation } }
- about: A flake gets defaults and can be given an owner.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201 }
      save: { suite: /id }
    - request: "POST /api/suites/${suite}/flakes"
      json: { test_name: login, failure_rate: 0.25 }
      expect: { status: 201, json: { status: suspected, labels: [], suite_id: $present } }
      save: { id: /id }
    - request: "PATCH /api/flakes/${id}"
      json: { owner: identity }
      expect: { status: 200, json: { owner: identity, failure_rate: 0.25 } }
- about: A fixed flake cannot be quarantined again.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201 }
      save: { suite: /id }
    - request: "POST /api/suites/${suite}/flakes"
      json: { test_name: login, failure_rate: 0.25 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/flakes/${id}/quarantine"
      expect: { status: 200, json: { status: quarantined } }
    - request: "POST /api/flakes/${id}/fix"
      expect: { status: 200, json: { status: fixed } }
    - request: "POST /api/flakes/${id}/quarantine"
      expect: { status: 409, json: { kind: conflict } }
- about: Deleting a suite deletes its flakes.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201 }
      save: { suite: /id }
    - request: "POST /api/suites/${suite}/flakes"
      json: { test_name: login, failure_rate: 0.25 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/suites/${suite}"
      expect: { status: 204 }
    - request: "GET /api/flakes/${id}"
      expect: { status: 404, json: { kind: missing } }
- about: A suite's flakes are paged with skip.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 201 }
      save: { suite: /id }
    - request: "POST /api/suites/${suite}/flakes"
      json: { test_name: login, failure_rate: 0.25 }
      expect: { status: 201 }
    - request: "POST /api/suites/${suite}/flakes"
      json: { test_name: logout, failure_rate: 0.5 }
      expect: { status: 201 }
    - request: "GET /api/suites/${suite}/flakes?skip=1"
      expect: { status: 200, json: { items: [{ test_name: logout }], total: 2 } }
- about: A request without a token is refused.
  steps:
    - request: POST /api/suites
      json: { name: web, framework: jest }
      expect: { status: 401, json: { kind: auth } }
