- about: "An entry reads back with defaults."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: half }
      expect: { status: 201, json: { id: $present, shirt: M, status: entered, finish_seconds: null } }
      save: { id: /id }
    - request: "GET /api/entries/${id}"
      expect: { status: 200, json: { runner: Una Pellow, bib: 77, distance: half } }

- about: "An unknown distance is refused."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: marathon }
      expect: { status: 400, json: { code: invalid } }

- about: "A bib is taken until its entry is deleted."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: half }
      expect: { status: 201 }
      save: { id: /id }
    - request: POST /api/entries
      json: { runner: Rafe Dunnock, bib: 77, distance: 5k }
      expect: { status: 409, json: { code: bib_taken } }
    - request: "DELETE /api/entries/${id}"
      expect: { status: 204 }
    - request: "GET /api/entries/${id}"
      expect: { status: 404, json: { code: not_found } }
    - request: POST /api/entries
      json: { runner: Rafe Dunnock, bib: 77, distance: 5k }
      expect: { status: 201 }

- about: "The shirt can be changed."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: half }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/entries/${id}"
      json: { shirt: XL }
      expect: { status: 200, json: { runner: Una Pellow, bib: 77, distance: half, shirt: XL } }

- about: "A runner starts and finishes with a time."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: half }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/entries/${id}/start"
      expect: { status: 200, json: { status: running } }
    - request: "POST /api/entries/${id}/finish"
      json: { finish_seconds: 6120 }
      expect: { status: 200, json: { status: finished, finish_seconds: 6120 } }

- about: "Someone who has not started cannot retire."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: half }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/entries/${id}/retire"
      expect: { status: 409, json: { code: bad_status } }

- about: "The start list is in bib order and filters by distance."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: POST /api/entries
      json: { runner: Rafe Dunnock, bib: 300, distance: 5k }
      expect: { status: 201 }
    - request: POST /api/entries
      json: { runner: Una Pellow, bib: 77, distance: half }
      expect: { status: 201 }
    - request: POST /api/entries
      json: { runner: Isk Varley, bib: 9, distance: 5k }
      expect: { status: 201 }
    - request: "GET /api/entries?distance=5k"
      expect: { status: 200, json: { count: 2, entries: [{ bib: 9 }, { bib: 300 }] } }

- about: "The token is needed."
  headers: { X-Auth-Token: test-key-1 }
  steps:
    - request: GET /api/entries
      headers: { X-Auth-Token: null }
      expect: { status: 401, json: { code: no_token } }
