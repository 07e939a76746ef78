- about: "A listing starts as an unfurnished draft and reads back."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 }
      expect: { status: 201, json: { id: $present, status: draft, furnished: false, created: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /api/listings/${id}/"
      expect: { status: 200, json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 } }

- about: "Eleven bedrooms are refused under the field's name."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Manor, town: Harnby, rent: 5000, bedrooms: 11 }
      expect: { status: 400, json: { bedrooms: $present } }

- about: "The rent can be updated."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/listings/${id}/"
      json: { rent: 825 }
      expect: { status: 200, json: { rent: 825, headline: Garden cottage } }

- about: "A deleted listing is gone."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/listings/${id}/"
      expect: { status: 204 }
    - request: "GET /api/listings/${id}/"
      expect: { status: 404, json: { detail: $present } }

- about: "A listing is advertised and then let."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/listings/${id}/advertise/"
      expect: { status: 200, json: { status: advertised } }
    - request: "POST /api/listings/${id}/mark-let/"
      expect: { status: 200, json: { status: let } }

- about: "A draft cannot be marked as let."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/listings/${id}/mark-let/"
      expect: { status: 409, json: { detail: $present } }

- about: "Listings filter by highest rent and sort cheapest first."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/listings/
      json: { headline: Garden cottage, town: Harnby, rent: 800, bedrooms: 2 }
      expect: { status: 201 }
    - request: POST /api/listings/
      json: { headline: Town house, town: Harnby, rent: 1400, bedrooms: 4 }
      expect: { status: 201 }
    - request: POST /api/listings/
      json: { headline: Studio, town: Harnby, rent: 500, bedrooms: 0 }
      expect: { status: 201 }
    - request: "GET /api/listings/?max_rent=800&ordering=rent"
      expect: { status: 200, json: { count: 2, results: [{ rent: 500 }, { rent: 800 }] } }

- about: "Credentials are needed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/listings/
      headers: { Authorization: null }
      expect: { status: 401, json: { detail: $present } }
