- about: An offer is lodged and retrieved.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 400, duration_minutes: 90, product: firm }
      expect: { status: 201 }
      save: { id: /offer_id }
    - request: "GET /flex/1/offers/${id}"
      expect:
        {
          status: 200,
          json:
            {
              offer_id: "${id}",
              reference: R1,
              site: coldstore,
              capacity_kw: 400,
              duration_minutes: 90,
              product: firm,
            },
        }
- about: The server assumes and assigns members.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 50 }
      expect:
        {
          status: 201,
          json:
            {
              offer_id: "~^[0-9a-fA-F-]{36}$",
              duration_minutes: 30,
              product: flexible,
              phase: open,
              lodged_at: "~^[0-9]{4}-",
            },
        }
- about: A capacity under 50 is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 49 }
      expect: { status: 422, json: { status: 422, title: $present } }
- about: A reference cannot be shared.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 400 }
      expect: { status: 201 }
    - request: POST /flex/1/offers
      json: { reference: R1, site: quarry, capacity_kw: 900 }
      expect: { status: 409, json: { status: 409 } }
- about: An open offer can be revised and a withdrawn one cannot.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 400 }
      expect: { status: 201 }
      save: { id: /offer_id }
    - request: "PATCH /flex/1/offers/${id}"
      json: { capacity_kw: 450 }
      expect: { status: 200, json: { capacity_kw: 450, site: coldstore } }
    - request: "POST /flex/1/offers/${id}/withdraw"
      expect: { status: 200, json: { phase: withdrawn } }
    - request: "PATCH /flex/1/offers/${id}"
      json: { capacity_kw: 500 }
      expect: { status: 409 }
- about: An accepted offer can be dispatched but not withdrawn.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 400 }
      expect: { status: 201 }
      save: { id: /offer_id }
    - request: "POST /flex/1/offers/${id}/accept"
      expect: { status: 200, json: { phase: accepted } }
    - request: "POST /flex/1/offers/${id}/withdraw"
      expect: { status: 409, json: { status: 409 } }
    - request: "POST /flex/1/offers/${id}/dispatch"
      expect: { status: 200, json: { phase: dispatched } }
- about: Offers are selected by site and by least capacity.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /flex/1/offers
      json: { reference: R1, site: coldstore, capacity_kw: 400 }
      expect: { status: 201 }
    - request: POST /flex/1/offers
      json: { reference: R2, site: quarry, capacity_kw: 900 }
      expect: { status: 201 }
    - request: GET /flex/1/offers?site=coldstore
      expect: { status: 200, json: { offers: [{ reference: R1 }] } }
    - request: GET /flex/1/offers?min_capacity_kw=900
      expect: { status: 200, json: { offers: [{ reference: R2 }] } }
- about: A request lacking a token is refused.
  steps:
    - request: GET /flex/1/offers
      expect: { status: 401, json: { status: 401, title: $present } }
