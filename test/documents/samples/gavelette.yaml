- about: A lot begins in preview with defaults.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 30 }
      expect:
        status: 201
        json:
          name: Picnic hamper
          starting_price: 30
          id: $present
          category: other
          featured: false
          phase: preview
          created_at: "~^[0-9]{4}-"
      save: { id: /id }
    - request: "GET /v2/lots/${id}"
      expect:
        status: 200
        json: { name: Picnic hamper, starting_price: 30 }
- about: A zero price or missing name is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 0 }
      expect:
        status: 422
        json: { ok: false, code: invalid_field }
    - request: POST /v2/lots
      json: { starting_price: 30 }
      expect:
        status: 422
        json: { ok: false, code: invalid_field }
- about: A lot can be featured.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 30 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v2/lots/${id}"
      json: { featured: true }
      expect:
        status: 200
        json: { name: Picnic hamper, starting_price: 30, featured: true }
- about: A deleted lot is gone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 30 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /v2/lots/${id}"
      expect: { status: 204 }
    - request: "GET /v2/lots/${id}"
      expect:
        status: 404
        json: { ok: false, code: lot_not_found }
- about: A live lot that is passed becomes unsold.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 30 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v2/lots/${id}/launch"
      expect:
        status: 200
        json: { phase: live }
    - request: "POST /v2/lots/${id}/pass"
      expect:
        status: 200
        json: { phase: unsold }
- about: A lot in preview cannot be sold.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 30 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v2/lots/${id}/sell"
      expect:
        status: 409
        json: { ok: false, code: wrong_phase }
- about: Art is listed dearest first.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v2/lots
      json: { name: Print, starting_price: 20, category: art }
      expect: { status: 201 }
    - request: POST /v2/lots
      json: { name: Picnic hamper, starting_price: 30 }
      expect: { status: 201 }
    - request: POST /v2/lots
      json: { name: Oil, starting_price: 150, category: art }
      expect: { status: 201 }
    - request: POST /v2/lots
      json: { name: Sketch, starting_price: 45, category: art }
      expect: { status: 201 }
    - request: GET /v2/lots?category=art&sort=-starting_price
      expect:
        status: 200
        json:
          lots:
            - { name: Oil }
            - { name: Sketch }
            - { name: Print }
          total: 3
- about: The token is required.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /v2/lots
      headers: { Authorization: null }
      expect:
        status: 401
        json: { ok: false, code: token_required }
