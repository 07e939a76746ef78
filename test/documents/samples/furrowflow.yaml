- about: "A zone defaults to drip and reads back."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Low meadow, hectares: 5.5 }
      expect: { status: 201, json: { id: $present, method: drip } }
      save: { zone: /id }
    - request: "GET /v1/zones/${zone}"
      expect: { status: 200, json: { name: Low meadow, hectares: 5.5 } }

- about: "Zero hectares and an unknown zone are invalid."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Nowhere, hectares: 0 }
      expect: { status: 422, json: { error: invalid_input } }
    - request: POST /v1/runs
      json: { zone_id: zn_0000, depth_mm: 8 }
      expect: { status: 422, json: { error: invalid_input } }

- about: "A zone can be changed."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Low meadow, hectares: 5.5 }
      expect: { status: 201 }
      save: { zone: /id }
    - request: "PATCH /v1/zones/${zone}"
      json: { method: pivot }
      expect: { status: 200, json: { name: Low meadow, hectares: 5.5, method: pivot } }

- about: "A run is started and stopped."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Low meadow, hectares: 5.5 }
      expect: { status: 201 }
      save: { zone: /id }
    - request: POST /v1/runs
      json: { zone_id: "${zone}", depth_mm: 8 }
      expect: { status: 201, json: { zone_id: "${zone}", depth_mm: 8, status: planned, started_at: null } }
      save: { id: /id }
    - request: "POST /v1/runs/${id}/start"
      expect: { status: 200, json: { status: watering, started_at: $present } }
    - request: "POST /v1/runs/${id}/stop"
      expect: { status: 200, json: { status: done } }

- about: "A skipped run cannot be started."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Low meadow, hectares: 5.5 }
      expect: { status: 201 }
      save: { zone: /id }
    - request: POST /v1/runs
      json: { zone_id: "${zone}", depth_mm: 8 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/runs/${id}/skip"
      expect: { status: 200, json: { status: skipped } }
    - request: "POST /v1/runs/${id}/start"
      expect: { status: 409, json: { error: invalid_transition } }

- about: "A removed run is gone."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Low meadow, hectares: 5.5 }
      expect: { status: 201 }
      save: { zone: /id }
    - request: POST /v1/runs
      json: { zone_id: "${zone}", depth_mm: 8 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /v1/runs/${id}"
      expect: { status: 204 }
    - request: "GET /v1/runs/${id}"
      expect: { status: 404, json: { error: not_found } }

- about: "Runs filter by zone."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /v1/zones
      json: { name: Low meadow, hectares: 5.5 }
      expect: { status: 201 }
      save: { zone: /id }
    - request: POST /v1/zones
      json: { name: Bean field, hectares: 2 }
      expect: { status: 201 }
      save: { other: /id }
    - request: POST /v1/runs
      json: { zone_id: "${zone}", depth_mm: 8 }
      expect: { status: 201 }
    - request: POST /v1/runs
      json: { zone_id: "${other}", depth_mm: 20 }
      expect: { status: 201 }
    - request: "GET /v1/runs?zone_id=${other}"
      expect: { status: 200, json: { data: [{ depth_mm: 20 }] } }

- about: "The key is needed."
  headers: { Api-Key: test-key-1 }
  steps:
    - request: GET /v1/runs
      headers: { Api-Key: null }
      expect: { status: 401, json: { error: missing_key } }
