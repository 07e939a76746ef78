- about: An order is raised and looked up.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 500, line: L2, dueDate: "2031-04-01" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "GET /mes/v2/work-orders/${id}"
      expect:
        { status: 200, json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 500, line: L2, dueDate: "2031-04-01" } }
- about: A new order is planned, of normal priority, with no good parts.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 5, line: L1 }
      expect: { status: 201, json: { state: PLANNED, priority: NORMAL, goodCount: 0, createdAt: $present } }
- about: Too large a quantity and an unknown line are refused.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 10001, line: L1 }
      expect: { status: 400, json: { errorCode: BAD_INPUT } }
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-2, partNumber: HUB-20, quantity: 10, line: L9 }
      expect: { status: 400, json: { errorCode: BAD_INPUT } }
- about: An order number cannot be used twice.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 5, line: L1 }
      expect: { status: 201 }
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: AXLE-3, quantity: 8, line: L2 }
      expect: { status: 409, json: { errorCode: DUPLICATE_ORDER } }
- about: The priority can be amended.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 5, line: L1 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /mes/v2/work-orders/${id}"
      json: { priority: RUSH }
      expect: { status: 200, json: { priority: RUSH, quantity: 5 } }
- about: A running order cannot be cancelled but can be completed.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 50, line: L1 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /mes/v2/work-orders/${id}/release"
      expect: { status: 200, json: { state: RELEASED } }
    - request: "POST /mes/v2/work-orders/${id}/start"
      expect: { status: 200, json: { state: RUNNING } }
    - request: "POST /mes/v2/work-orders/${id}/cancel"
      expect: { status: 409, json: { errorCode: WRONG_STATE } }
    - request: "POST /mes/v2/work-orders/${id}/complete"
      json: { goodCount: 47 }
      expect: { status: 200, json: { state: DONE, goodCount: 47 } }
- about: Search filters by line and pages in id order.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-1, partNumber: HUB-20, quantity: 5, line: L1 }
      expect: { status: 201 }
    - request: POST /mes/v2/work-orders
      json: { orderNumber: WO-2, partNumber: HUB-20, quantity: 5, line: L3 }
      expect: { status: 201 }
    - request: GET /mes/v2/work-orders?line=L1
      expect: { status: 200, json: { items: [{ orderNumber: WO-1 }], pageSize: 50, totalItems: 1 } }
    - request: GET /mes/v2/work-orders?page=2&pageSize=1
      expect: { status: 200, json: { items: [{ orderNumber: WO-2 }], page: 2, totalItems: 2 } }
- about: An unknown order is 404 with a key, and a search without a key is 401.
  headers: { X-Plant-Key: test-key-1 }
  steps:
    - request: GET /mes/v2/work-orders/99999
      expect: { status: 404, json: { errorCode: UNKNOWN_ORDER } }
    - request: GET /mes/v2/work-orders
      headers: { X-Plant-Key: null }
      expect: { status: 401, json: { errorCode: NO_KEY } }
