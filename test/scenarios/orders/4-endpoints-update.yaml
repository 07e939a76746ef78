about: An update changes only what is sent, refuses unknown fields, and is for drafts alone.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada, tier: gold }
    expect: { status: 201 }
    save: { ada: /id }
  - request: PATCH /customers/${ada}
    json: { name: Ada Lovelace }
    expect: { status: 200, json: { name: Ada Lovelace, email: ada@example.com, tier: gold } }
  - request: GET /customers/${ada}
    expect: { status: 200, json: { name: Ada Lovelace, email: ada@example.com, tier: gold } }
  - request: PATCH /customers/${ada}
    json: {}
    expect: { status: 200, json: { name: Ada Lovelace, tier: gold } }
  - request: PATCH /customers/${ada}
    json: { name: "" }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }

  # Lists are replaced whole.
  - request: POST /orders
    json:
      customer_id: "${ada}"
      currency: EUR
      lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }, { sku: CUP-2, quantity: 1, unit_price: 300 }]
      note: Ring twice
    expect: { status: 201 }
    save: { order: /id }
  - request: PATCH /orders/${order}
    json: { lines: [{ sku: POT-3, quantity: 1, unit_price: 90 }] }
    expect: { status: 200, json: { lines: [{ sku: POT-3, quantity: 1, unit_price: 90 }], note: Ring twice } }
  - request: PATCH /orders/${order}
    json: { lines: [{ sku: POT-3, quantity: 2 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/unit_price }] } } }

  # Null clears an optional field, back to its default, and is refused for a required one.
  - request: PATCH /orders/${order}
    json: { note: null }
    expect: { status: 200, json: { note: null, lines: [{ sku: POT-3 }] } }
  - request: PATCH /customers/${ada}
    json: { tier: null }
    expect: { status: 200, json: { tier: standard } }
  - request: PATCH /customers/${ada}
    json: { name: null }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }
  - request: PATCH /orders/${order}
    json: { lines: null }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines }] } } }

  # Unknown fields are refused at any depth.
  - request: PATCH /customers/${ada}
    json: { colour: red }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /colour }] } } }
  - request: PATCH /orders/${order}
    json: { lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250, colour: red }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/colour }] } } }
  - request: POST /customers
    json: { email: grace@example.com, name: Grace, colour: red }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /colour }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250, colour: red }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/colour }] } } }

  # Only a draft can be updated or deleted.
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
  - request: PATCH /orders/${order}
    json: { note: Too late }
    expect: { status: 409, json: { error: { code: order_locked, message: Only a draft can be changed. } } }
  - request: DELETE /orders/${order}
    expect: { status: 409, json: { error: { code: order_locked, message: Only a draft can be changed. } } }
  - request: POST /orders/${order}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - request: PATCH /orders/${order}
    json: { note: Too late }
    expect: { status: 409, json: { error: { code: order_locked, message: Only a draft can be changed. } } }
  - request: DELETE /orders/${order}
    expect: { status: 409, json: { error: { code: order_locked, message: Only a draft can be changed. } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: cancelled, note: null, total: 90 } }
