about: Recomputed fields follow every write, immutable ones never change, and a client may send back what it read.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
    save: { grace: /id }
  - request: POST /orders
    json:
      customer_id: "${ada}"
      currency: EUR
      lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }]
      status: paid
      total: 1
      tracking_number: TRACK-0
      paid_at: "2001-01-01T00:00:00.000Z"
      updated_at: "2001-01-01T00:00:00.000Z"
    expect:
      {
        status: 201,
        json: { status: draft, total: 2500, tracking_number: null, paid_at: null, updated_at: "~^(?!2001)" },
      }
    save: { order: /id, created: /created_at, first: /updated_at }

  # An update recomputes the total and updated_at, and leaves created_at.
  - wait_ms: 20
  - request: PATCH /orders/${order}
    json: { lines: [{ sku: TEA-1, quantity: 3, unit_price: 100 }, { sku: CUP-2, quantity: 2, unit_price: 50 }] }
    expect: { status: 200, json: { total: 400, created_at: "${created}", updated_at: "~^(?!${first})" } }
    save: { second: /updated_at }
  - request: GET /orders/${order}
    expect: { status: 200, json: { total: 400, created_at: "${created}", updated_at: "${second}" } }
    save: { record: "" }

  # The whole record may be sent back, and what the server owns is ignored.
  - request: PATCH /orders/${order}
    json: "${record}"
    expect: { status: 200, json: { id: "${order}", total: 400 } }
  - request: PATCH /orders/${order}
    json: { status: shipped, total: 1, tracking_number: TRACK-0, paid_at: "2001-01-01T00:00:00.000Z" }
    expect: { status: 200, json: { status: draft, total: 400, tracking_number: null, paid_at: null } }

  # An immutable field takes its own value and no other.
  - request: PATCH /orders/${order}
    json: { currency: USD }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /currency }] } } }
  - request: PATCH /orders/${order}
    json: { customer_id: "${grace}" }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /customer_id }] } } }
  - request: PATCH /orders/${order}
    json: { currency: EUR, customer_id: "${ada}" }
    expect: { status: 200, json: { currency: EUR, customer_id: "${ada}" } }
    save: { third: /updated_at }

  # A move is a write too.
  - wait_ms: 20
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { total: 400, created_at: "${created}", updated_at: "~^(?!${third})" } }
