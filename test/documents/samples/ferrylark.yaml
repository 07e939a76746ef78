- about: "A new reservation is held, has no vehicle and reads back."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 }
      expect:
        { status: 201, json: { id: $present, object: reservation, state: held, vehicle: none, confirmed_at: null } }
      save: { id: /id }
    - request: "GET /v1/reservations/${id}"
      expect:
        {
          status: 200,
          json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 },
        }

- about: "Ten passengers are too many."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 10 }
      expect: { status: 400, json: { error: { type: invalid_request } } }

- about: "A held reservation can be updated."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v1/reservations/${id}"
      json: { vehicle: van }
      expect: { status: 200, json: { vehicle: van, passengers: 3 } }

- about: "Confirming stamps the time and stops updates."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/reservations/${id}/confirm"
      expect: { status: 200, json: { state: confirmed, confirmed_at: $present } }
    - request: "PATCH /v1/reservations/${id}"
      json: { passengers: 4 }
      expect: { status: 409, json: { error: { type: state_conflict } } }

- about: "A cancelled reservation cannot be confirmed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/reservations/${id}/cancel"
      expect: { status: 200, json: { state: cancelled } }
    - request: "POST /v1/reservations/${id}/confirm"
      expect: { status: 409, json: { error: { type: state_conflict } } }

- about: "The list pages newest first by cursor."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      json: { route: north_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 1 }
      expect: { status: 201 }
    - request: POST /v1/reservations
      json: { route: north_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 2 }
      expect: { status: 201 }
      save: { second: /id }
    - request: POST /v1/reservations
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 }
      expect: { status: 201 }
    - request: "GET /v1/reservations?limit=2"
      expect: { status: 200, json: { has_more: true, data: [{ passengers: 3 }, { passengers: 2 }] } }
    - request: "GET /v1/reservations?limit=2&starting_after=${second}"
      expect: { status: 200, json: { has_more: false, data: [{ passengers: 1 }] } }

- about: "An unknown reservation is missing."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /v1/reservations/res_000zzz
      expect: { status: 404, json: { error: { type: resource_missing } } }

- about: "A key is needed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/reservations
      headers: { Authorization: null }
      json: { route: south_isle, sailing_date: "2031-07-01", lead_email: pell@example.com, passengers: 3 }
      expect: { status: 401, json: { error: { type: authentication_error } } }
