- about: A gauge is added with defaults and read back.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /qa/gauges
      json: { asset_tag: CAL-1, kind: caliper, location: Stores }
      expect: { status: 201, json: { interval_days: 365, status: in_service, created_at: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /qa/gauges/${id}"
      expect: { status: 200, json: { asset_tag: CAL-1, kind: caliper, location: Stores } }
- about: An unknown kind and too short an interval are refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /qa/gauges
      json: { asset_tag: CAL-1, kind: ruler }
      expect: { status: 400, json: { success: false, message: $present } }
    - request: POST /qa/gauges
      json: { asset_tag: CAL-2, kind: caliper, interval_days: 29 }
      expect: { status: 400, json: { success: false } }
- about: Two gauges cannot share a tag.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /qa/gauges
      json: { asset_tag: CAL-1, kind: caliper }
      expect: { status: 201 }
    - request: POST /qa/gauges
      json: { asset_tag: CAL-1, kind: micrometer }
      expect: { status: 409, json: { success: false } }
- about: A gauge is moved to another location.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /qa/gauges
      json: { asset_tag: CAL-1, kind: caliper, location: Stores }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /qa/gauges/${id}"
      json: { location: Cell 2 }
      expect: { status: 200, json: { location: Cell 2, asset_tag: CAL-1 } }
- about: A gauge passes at the lab and then cannot be condemned.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /qa/gauges
      json: { asset_tag: CAL-1, kind: caliper }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /qa/gauges/${id}/send"
      expect: { status: 200, json: { status: at_lab } }
    - request: "POST /qa/gauges/${id}/pass"
      json: { certificate: C-1 }
      expect: { status: 200, json: { status: in_service, last_certificate: C-1 } }
    - request: "POST /qa/gauges/${id}/condemn"
      expect: { status: 409, json: { success: false } }
- about: The list filters by kind and sorts by tag.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /qa/gauges
      json: { asset_tag: CAL-9, kind: caliper }
      expect: { status: 201 }
    - request: POST /qa/gauges
      json: { asset_tag: MIC-1, kind: micrometer }
      expect: { status: 201 }
    - request: POST /qa/gauges
      json: { asset_tag: CAL-2, kind: caliper }
      expect: { status: 201 }
    - request: GET /qa/gauges?kind=caliper
      expect: { status: 200, json: { rows: [{ asset_tag: CAL-2 }, { asset_tag: CAL-9 }], total: 2 } }
- about: An unknown id is a 404.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /qa/gauges/99999
      expect: { status: 404, json: { success: false } }
- about: A request without a token is refused.
  steps:
    - request: GET /qa/gauges
      expect: { status: 401, json: { success: false } }
