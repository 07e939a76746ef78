- about: An application is created with defaults and read back.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /connect/v1/applications
      json: { meterNumber: M1, capacityKw: 4.5, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 201, json: { phases: single, hasBattery: false, stage: submitted, submittedAt: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /connect/v1/applications/${id}"
      expect:
        {
          status: 200,
          json:
            { id: "${id}", meterNumber: M1, capacityKw: 4.5, installer: { name: Test Solar, email: fit@example.com } },
        }
- about: Too large a capacity and a missing installer are refused.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /connect/v1/applications
      json: { meterNumber: M1, capacityKw: 51, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 400, json: { error: { reason: INVALID_BODY } } }
    - request: POST /connect/v1/applications
      json: { meterNumber: M2, capacityKw: 5 }
      expect: { status: 400, json: { error: { reason: INVALID_BODY } } }
- about: A meter has only one application.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /connect/v1/applications
      json: { meterNumber: M1, capacityKw: 4, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 201 }
    - request: POST /connect/v1/applications
      json: { meterNumber: M1, capacityKw: 6, installer: { name: Test Roofs, email: roof@example.com } }
      expect: { status: 409, json: { error: { reason: METER_IN_USE } } }
- about: A replacement resets omitted optional properties.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /connect/v1/applications
      json:
        { meterNumber: M1, capacityKw: 4, hasBattery: true, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 201, json: { hasBattery: true } }
      save: { id: /id }
    - request: "PUT /connect/v1/applications/${id}"
      json: { meterNumber: M1, capacityKw: 8, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 200, json: { capacityKw: 8, hasBattery: false } }
- about: An application must be approved before it is energised.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /connect/v1/applications
      json: { meterNumber: M1, capacityKw: 4, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /connect/v1/applications/${id}/transitions"
      json: { to: energised }
      expect: { status: 409, json: { error: { reason: ILLEGAL_TRANSITION } } }
    - request: "POST /connect/v1/applications/${id}/transitions"
      json: { to: approved }
      expect: { status: 200, json: { stage: approved } }
    - request: "POST /connect/v1/applications/${id}/transitions"
      json: { to: energised }
      expect: { status: 200, json: { stage: energised } }
- about: The list continues from a cursor.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /connect/v1/applications
      json: { meterNumber: M1, capacityKw: 4, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 201 }
    - request: POST /connect/v1/applications
      json: { meterNumber: M2, capacityKw: 6, installer: { name: Test Solar, email: fit@example.com } }
      expect: { status: 201 }
    - request: GET /connect/v1/applications?limit=1
      expect: { status: 200, json: { applications: [{ meterNumber: M1 }] } }
      save: { cursor: /nextCursor }
    - request: "GET /connect/v1/applications?limit=1&cursor=${cursor}"
      expect: { status: 200, json: { applications: [{ meterNumber: M2 }], nextCursor: null } }
- about: An unknown application is not found.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: GET /connect/v1/applications/unknown
      expect: { status: 404, json: { error: { reason: NOT_FOUND } } }
- about: A request without a key is refused.
  steps:
    - request: GET /connect/v1/applications
      expect: { status: 401, json: { error: { reason: KEY_REQUIRED } } }
