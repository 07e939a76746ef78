- about: A plot is registered vacant and retrieved.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 100 }
      expect: { status: 201, json: { status: vacant, has_water: false } }
      save: { id: /id }
    - request: "GET /api/v2/plots/${id}/"
      expect: { status: 200, json: { site: Brookside, number: 1A, area_sqm: 100 } }
- about: An area under ten is refused.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 9 }
      expect: { status: 400, json: { code: invalid } }
- about: A number is unique only within its site.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 100 }
      expect: { status: 201 }
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 60 }
      expect: { status: 409, json: { code: conflict } }
    - request: POST /api/v2/plots/
      json: { site: Hilltop, number: 1A, area_sqm: 60 }
      expect: { status: 201 }
- about: A tap can be recorded.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 100 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/v2/plots/${id}/"
      json: { has_water: true }
      expect: { status: 200, json: { has_water: true, area_sqm: 100 } }
- about: A plot is let once and then surrendered.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 100 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/v2/plots/${id}/let/"
      json: { tenant: resident-1 }
      expect: { status: 200, json: { status: let, tenant: resident-1 } }
    - request: "POST /api/v2/plots/${id}/let/"
      json: { tenant: resident-2 }
      expect: { status: 409, json: { code: conflict } }
    - request: "POST /api/v2/plots/${id}/surrender/"
      expect: { status: 200, json: { status: vacant, tenant: null } }
- about: A vacant plot is removed.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 100 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/v2/plots/${id}/"
      expect: { status: 204 }
    - request: "GET /api/v2/plots/${id}/"
      expect: { status: 404, json: { code: not_found } }
- about: The list filters by site and orders by descending area.
  headers: { Authorization: Token test-key-1 }
  steps:
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 1A, area_sqm: 60 }
      expect: { status: 201 }
    - request: POST /api/v2/plots/
      json: { site: Brookside, number: 2A, area_sqm: 250 }
      expect: { status: 201 }
    - request: POST /api/v2/plots/
      json: { site: Hilltop, number: 3A, area_sqm: 120 }
      expect: { status: 201 }
    - request: GET /api/v2/plots/?site=Brookside&ordering=-area_sqm
      expect: { status: 200, json: { count: 2, results: [{ number: 2A }, { number: 1A }] } }
- about: A request without a token is refused.
  steps:
    - request: GET /api/v2/plots/
      expect: { status: 401, json: { code: not_authenticated } }
