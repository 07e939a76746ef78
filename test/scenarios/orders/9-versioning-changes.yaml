about: All versions work on the same records, each through its own fields.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  # Customer.tier was added.
  - request: POST /customers
    json: { email: ada@example.com, name: Ada, tier: gold }
    expect: { status: 201 }
    save: { ada: /id }
  - request: GET /customers/${ada}
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200, json: { name: Ada, tier: $absent } }
  - request: GET /customers
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200, json: { data: [{ name: Ada, tier: $absent }] } }
  - request: PATCH /customers/${ada}
    headers: { Orders-Version: "2025-09-01" }
    json: { name: Ada King }
    expect: { status: 200, json: { name: Ada King, tier: $absent } }
  - request: PATCH /customers/${ada}
    headers: { Orders-Version: "2025-09-01" }
    json: { tier: standard }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tier }] } } }
  - request: GET /customers/${ada}
    expect: { status: 200, json: { name: Ada King, tier: gold } }
  - request: POST /customers
    headers: { Orders-Version: "2025-09-01" }
    json: { email: grace@example.com, name: Grace, tier: gold }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tier }] } } }
  - request: POST /customers
    headers: { Orders-Version: "2025-09-01" }
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201, json: { tier: $absent } }
    save: { grace: /id }
  - request: GET /customers/${grace}
    expect: { status: 200, json: { tier: standard } }

  # Order.lines was items.
  - request: POST /orders
    headers: { Orders-Version: "2025-09-01" }
    json: { customer_id: "${ada}", currency: EUR, items: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect:
      { status: 201, json: { items: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }], lines: $absent, total: 2500 } }
    save: { order: /id }
  - request: GET /orders/${order}
    expect: { status: 200, json: { lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }], items: $absent } }
  - request: PATCH /orders/${order}
    headers: { Orders-Version: "2025-09-01" }
    json: { items: [{ sku: TEA-1, quantity: 1, unit_price: 700 }] }
    expect: { status: 200, json: { items: [{ sku: TEA-1, quantity: 1, unit_price: 700 }], lines: $absent, total: 700 } }
  - request: PATCH /orders/${order}
    headers: { Orders-Version: "2025-09-01" }
    json: { note: Ring twice }
    expect: { status: 200, json: { items: [{ sku: TEA-1, quantity: 1, unit_price: 700 }], lines: $absent } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { lines: [{ sku: TEA-1, quantity: 1, unit_price: 700 }], total: 700 } }
  - request: GET /orders/${order}
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200, json: { items: [{ quantity: 1 }], lines: $absent } }
  - request: GET /orders
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200, json: { data: [{ items: [{ quantity: 1 }], lines: $absent }] } }
  - request: GET /customers/${ada}/orders
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200, json: { data: [{ items: [{ quantity: 1 }], lines: $absent }] } }

  # Each version's name is unknown to the other, and error paths are translated back.
  - request: PATCH /orders/${order}
    headers: { Orders-Version: "2025-09-01" }
    json: { lines: [] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines }] } } }
  - request: PATCH /orders/${order}
    json: { items: [] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /items }] } } }
  - request: POST /orders
    headers: { Orders-Version: "2025-09-01" }
    json: { customer_id: "${ada}", currency: EUR }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /items }] } } }
  - request: POST /orders
    headers: { Orders-Version: "2025-09-01" }
    json: { customer_id: "${ada}", currency: EUR, items: [{ sku: TEA-1, quantity: 0, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /items/0/quantity }] } } }

  # Moves answer in the version too.
  - request: POST /orders/${order}/place
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200, json: { status: placed, items: [{ quantity: 1 }], lines: $absent } }
