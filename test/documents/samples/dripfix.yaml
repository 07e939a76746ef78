- about: "A repair opens with defaults and reads back."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 7C, summary: Tap drips }
      expect:
        {
          status: 201,
          json: { id: $present, state: open, trade: other, urgency: 2, contractor: null, opened_at: "~^[0-9]{4}-" },
        }
      save: { id: /id }
    - request: "GET /v1/repairs/${id}"
      expect: { status: 200, json: { unit: 7C, summary: Tap drips } }

- about: "A missing summary or an urgency out of range is refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 7C }
      expect: { status: 400, json: { code: bad_input } }
    - request: POST /v1/repairs
      json: { unit: 7C, summary: Tap drips, urgency: 4 }
      expect: { status: 400, json: { code: bad_input } }

- about: "Trade and urgency can be patched."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 7C, summary: Tap drips }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v1/repairs/${id}"
      json: { trade: plumbing, urgency: 1 }
      expect: { status: 200, json: { unit: 7C, summary: Tap drips, trade: plumbing, urgency: 1 } }

- about: "An open repair can be deleted."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 7C, summary: Tap drips }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /v1/repairs/${id}"
      expect: { status: 204 }
    - request: "GET /v1/repairs/${id}"
      expect: { status: 404, json: { code: not_found } }

- about: "A repair runs to closed and cannot be reopened."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 7C, summary: Tap drips }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/repairs/${id}/assign"
      json: { contractor: Quillet Pipes }
      expect: { status: 200, json: { state: assigned, contractor: Quillet Pipes } }
    - request: "POST /v1/repairs/${id}/fix"
      expect: { status: 200, json: { state: fixed } }
    - request: "POST /v1/repairs/${id}/close"
      expect: { status: 200, json: { state: closed } }
    - request: "POST /v1/repairs/${id}/reopen"
      expect: { status: 409, json: { code: bad_state } }

- about: "An assigned repair cannot be deleted."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 7C, summary: Tap drips }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/repairs/${id}/assign"
      json: { contractor: Quillet Pipes }
      expect: { status: 200 }
    - request: "DELETE /v1/repairs/${id}"
      expect: { status: 409, json: { code: bad_state } }

- about: "The list sorts and pages."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/repairs
      json: { unit: 1A, summary: Door sticks, urgency: 2 }
      expect: { status: 201 }
    - request: POST /v1/repairs
      json: { unit: 2A, summary: Paint chip, urgency: 3 }
      expect: { status: 201 }
    - request: POST /v1/repairs
      json: { unit: 3A, summary: Burst pipe, urgency: 1 }
      expect: { status: 201 }
    - request: "GET /v1/repairs?sort=-urgency"
      expect: { status: 200, json: { count: 3, results: [{ unit: 2A }, { unit: 1A }, { unit: 3A }] } }
    - request: "GET /v1/repairs?page=2&per_page=2"
      expect: { status: 200, json: { count: 3, results: [{ unit: 3A }] } }

- about: "No token, no list."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /v1/repairs
      headers: { Authorization: null }
      expect: { status: 401, json: { code: no_auth } }
