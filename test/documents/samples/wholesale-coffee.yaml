- about: An order is placed with defaults and retrieved.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
      expect:
        status: 201
        json:
          data:
            po_number: PO-1
            blend: DARK
            quantity_kg: 20
            order_id: "~^ORD-"
            grind: WHOLE
            private_label: false
            order_status: PLACED
            placed_at: "~^[0-9]{4}-"
      save: { id: /data/order_id }
    - request: "GET /b2b/v3/orders/${id}"
      expect:
        status: 200
        json:
          data: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
- about: A small quantity or unknown blend is refused.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 4 }
      expect:
        status: 400
        json:
          errors:
            - { code: 2001 }
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: MOCHA, quantity_kg: 20 }
      expect:
        status: 400
        json:
          errors:
            - { code: 2001 }
- about: A PO number is used once.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
      expect: { status: 201 }
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
      expect:
        status: 409
        json:
          errors:
            - { code: 3001 }
- about: An order can be amended until confirmed.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
      expect: { status: 201 }
      save: { id: /data/order_id }
    - request: "PATCH /b2b/v3/orders/${id}"
      json: { quantity_kg: 30 }
      expect:
        status: 200
        json:
          data: { quantity_kg: 30, blend: DARK }
    - request: "POST /b2b/v3/orders/${id}/confirm"
      expect:
        status: 200
        json:
          data: { order_status: CONFIRMED }
    - request: "PATCH /b2b/v3/orders/${id}"
      json: { quantity_kg: 35 }
      expect:
        status: 409
        json:
          errors:
            - { code: 3002 }
- about: A roasted order cannot be cancelled.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
      expect: { status: 201 }
      save: { id: /data/order_id }
    - request: "POST /b2b/v3/orders/${id}/confirm"
      expect:
        status: 200
        json:
          data: { order_status: CONFIRMED }
    - request: "POST /b2b/v3/orders/${id}/roast"
      expect:
        status: 200
        json:
          data: { order_status: ROASTED }
    - request: "POST /b2b/v3/orders/${id}/cancel"
      expect:
        status: 409
        json:
          errors:
            - { code: 3002 }
- about: An unknown order is not found.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: GET /b2b/v3/orders/ORD-999999
      expect:
        status: 404
        json:
          errors:
            - { code: 2004 }
- about: Orders are paged oldest first.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /b2b/v3/orders
      json: { po_number: PO-1, blend: DARK, quantity_kg: 20 }
      expect: { status: 201 }
    - request: POST /b2b/v3/orders
      json: { po_number: PO-2, blend: DARK, quantity_kg: 20 }
      expect: { status: 201 }
    - request: POST /b2b/v3/orders
      json: { po_number: PO-3, blend: DARK, quantity_kg: 20 }
      expect: { status: 201 }
    - request: GET /b2b/v3/orders?page=2&per_page=2
      expect:
        status: 200
        json:
          data:
            - { po_number: PO-3 }
          meta: { page: 2, per_page: 2, total: 3 }
- about: The partner key is required.
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: GET /b2b/v3/orders
      headers: { X-Partner-Key: null }
      expect:
        status: 401
        json:
          errors:
            - { code: 1001 }
