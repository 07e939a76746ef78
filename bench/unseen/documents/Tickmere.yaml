- about: A markdown is created with defaults and read back.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } }
      expect: { status: 201, json: { markdown: { label_colour: yellow, state: draft, created_at: "~^[0-9]{4}-" } } }
      save: { id: /markdown/id }
    - request: "GET /2025-01/markdowns/${id}"
      expect: { status: 200, json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } } }
- about: A percentage over 90 is refused by field.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 95 } }
      expect: { status: 422, json: { errors: { percent_off: $present } } }
- about: A draft's percentage can be changed.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } }
      expect: { status: 201 }
      save: { id: /markdown/id }
    - request: "PATCH /2025-01/markdowns/${id}"
      json: { markdown: { percent_off: 50 } }
      expect: { status: 200, json: { markdown: { percent_off: 50, sku: HAM-200 } } }
- about: A markdown is published and ended.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } }
      expect: { status: 201 }
      save: { id: /markdown/id }
    - request: "POST /2025-01/markdowns/${id}/publish"
      expect: { status: 200, json: { markdown: { state: live, published_at: "~^[0-9]{4}-" } } }
    - request: "POST /2025-01/markdowns/${id}/end"
      expect: { status: 200, json: { markdown: { state: ended } } }
- about: A draft cannot be ended.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } }
      expect: { status: 201 }
      save: { id: /markdown/id }
    - request: "POST /2025-01/markdowns/${id}/end"
      expect: { status: 409, json: { errors: $present } }
- about: A deleted draft is gone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } }
      expect: { status: 201 }
      save: { id: /markdown/id }
    - request: "DELETE /2025-01/markdowns/${id}"
      expect: { status: 204 }
    - request: "GET /2025-01/markdowns/${id}"
      expect: { status: 404, json: { errors: $present } }
- about: The list filters by store and pages.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: HAM-200, store: S001, percent_off: 25 } }
      expect: { status: 201 }
    - request: POST /2025-01/markdowns
      json: { markdown: { sku: PIE-100, store: S002, percent_off: 40 } }
      expect: { status: 201 }
    - request: GET /2025-01/markdowns?store=S001
      expect: { status: 200, json: { markdowns: [{ sku: HAM-200 }] } }
    - request: GET /2025-01/markdowns?per_page=1&page=2
      expect: { status: 200, json: { markdowns: [{ sku: PIE-100 }] } }
- about: A request without a key is refused.
  steps:
    - request: GET /2025-01/markdowns
      expect: { status: 401, json: { errors: $present } }
