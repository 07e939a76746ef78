about: Guards are judged on the stored record and raise their own errors, and the bodies of moves are checked.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders/${order}/place
    expect: { status: 422, json: { error: { code: order_empty, message: Add a line first. } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: draft } }
  - request: PATCH /orders/${order}
    json: { lines: [{ sku: TEA-1, quantity: 3, unit_price: 411 }] }
    expect: { status: 200, json: { total: 1233 } }
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }

  # The amount must be the total, no less and no more.
  - request: POST /orders/${order}/pay
    json: { amount: 1232 }
    expect: { status: 422, json: { error: { code: wrong_amount, message: The amount must be 1233. } } }
  - request: POST /orders/${order}/pay
    json: { amount: 1234 }
    expect: { status: 422, json: { error: { code: wrong_amount, message: The amount must be 1233. } } }
  - request: POST /orders/${order}/pay
    json: { amount: 0 }
    expect: { status: 422, json: { error: { code: wrong_amount, message: The amount must be 1233. } } }

  # Payment.
  - request: POST /orders/${order}/pay
    json: {}
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /amount }] } } }
  - request: POST /orders/${order}/pay
    json: { amount: -1 }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /amount }] } } }
  - request: POST /orders/${order}/pay
    json: { amount: "1233" }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /amount }] } } }
  - request: POST /orders/${order}/pay
    json: { amount: 1233, tip: 1 }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tip }] } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: placed, paid_at: null } }
  - request: POST /orders/${order}/pay
    json: { amount: 1233 }
    expect: { status: 200, json: { status: paid } }

  # Shipment.
  - request: POST /orders/${order}/ship
    json: {}
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tracking_number }] } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: ABC }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tracking_number }] } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tracking_number }] } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: paid, tracking_number: null } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: ABCD }
    expect: { status: 200, json: { tracking_number: ABCD } }

  # A free order is paid with 0.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 0 }] }
    expect: { status: 201 }
    save: { free: /id }
  - request: POST /orders/${free}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${free}/pay
    json: { amount: 0 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /orders/${free}/ship
    json: { tracking_number: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx }
    expect: { status: 200, json: { tracking_number: "~^x{40}$" } }
