about: A refused request changes nothing, even where the rest of it is sound.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
    save: { grace: /id }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id, customer: "", customer_tag: "header:etag" }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id, draft: "" }
  - request: PATCH /customers/${ada}
    json: { name: Changed, tier: platinum }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tier }] } } }
  - request: PATCH /customers/${ada}
    json: { name: Changed, colour: red }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /colour }] } } }
  - request: PATCH /customers/${ada}
    json: { name: Changed, email: grace@example.com }
    expect: { status: 409, json: { error: { code: duplicate } } }
  - request: DELETE /customers/${ada}
    expect: { status: 409, json: { error: { code: in_use } } }
  - request: GET /customers/${ada}
    expect: { status: 200, headers: { ETag: "${customer_tag}" }, json: "${customer}" }

  # A draft.
  - wait_ms: 20
  - request: PATCH /orders/${order}
    json: { note: Changed, lines: [], currency: USD }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /currency }] } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: "${draft}" }

  # A placed order.
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
    save: { placed: "" }
  - wait_ms: 20
  - request: PATCH /orders/${order}
    json: { note: Changed, lines: [] }
    expect: { status: 409, json: { error: { code: order_locked } } }
  - request: DELETE /orders/${order}
    expect: { status: 409, json: { error: { code: order_locked } } }
  - request: POST /orders/${order}/pay
    json: { amount: 1 }
    expect: { status: 422, json: { error: { code: wrong_amount } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: "${placed}" }

  # Refused creations.
  - request: POST /orders
    json: { customer_id: cus_00000000000000, currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /customer_id }] } } }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 409, json: { error: { code: duplicate } } }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ id: "${order}" }] } }
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${ada}" }, { id: "${grace}" }] } }
