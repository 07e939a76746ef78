- about: A return is stored and found again.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: damaged, quantity: 2, comment: Split sole }
      expect: { status: 201 }
      save: { id: /id }
    - request: "GET /returns/${id}"
      expect: { status: 200, json: { orderRef: B-1, sku: CLOG-38, reason: damaged, quantity: 2, comment: Split sole } }
- about: Quantity defaults to one and the status is requested.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: changed_mind }
      expect: { status: 201, json: { id: $present, quantity: 1, status: requested, createdAt: "~^[0-9]{4}-" } }
- about: A missing sku and a quantity of eleven are refused.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, reason: damaged }
      expect: { status: 400, json: { error: $present } }
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: damaged, quantity: 11 }
      expect: { status: 400, json: { error: $present } }
- about: A return is received and then refunded.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: damaged }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /returns/${id}/status"
      json: { status: received }
      expect: { status: 200, json: { status: received, sku: CLOG-38 } }
    - request: "PUT /returns/${id}/status"
      json: { status: refunded }
      expect: { status: 200, json: { status: refunded } }
- about: Skipping a step is 409 and an unknown status is 400.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: damaged }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /returns/${id}/status"
      json: { status: refunded }
      expect: { status: 409, json: { error: $present } }
    - request: "PUT /returns/${id}/status"
      json: { status: mislaid }
      expect: { status: 400 }
- about: A requested return can be removed.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: damaged }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /returns/${id}"
      expect: { status: 204 }
    - request: "GET /returns/${id}"
      expect: { status: 404 }
- about: The list is a plain array, oldest first, filtered by order.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /returns
      json: { orderRef: B-1, sku: CLOG-38, reason: damaged }
      expect: { status: 201 }
    - request: POST /returns
      json: { orderRef: B-2, sku: PUMP-40, reason: wrong_size }
      expect: { status: 201 }
    - request: GET /returns
      expect: { status: 200, json: [{ orderRef: B-1 }, { orderRef: B-2 }] }
    - request: GET /returns?orderRef=B-2&status=requested
      expect: { status: 200, json: [{ sku: PUMP-40 }] }
- about: A request without a key is refused.
  steps:
    - request: GET /returns
      expect: { status: 401, json: { error: $present } }
