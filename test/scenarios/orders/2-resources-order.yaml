about: An order and its lines have the stated fields and bounds.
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
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect:
      status: 201
      json:
        id: "~^ord_[a-z0-9]{14}$"
        shop: north
        customer_id: "${ada}"
        status: draft
        currency: EUR
        lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }]
        total: 2500
        note: null
        tracking_number: null
        paid_at: null
        created_at: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$'
        updated_at: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$'
    save: { order: /id }

  # The fields of the order.
  - request: POST /orders
    json: { currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /customer_id }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /currency }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: JPY, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /currency }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: tea }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [tea] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0 }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }], note: 5 }
    expect: { status: 422, json: { error: { code: invalid } } }

  # The fields of a line.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/sku }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/quantity }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/unit_price }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: AB, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/sku }] } } }
  - request: POST /orders
    json:
      { customer_id: "${ada}", currency: EUR, lines: [{ sku: AAAAAAAAAAAAAAAAAAAAA, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/sku }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: tea-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/sku }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 0, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/quantity }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1000, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/quantity }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1.5, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/quantity }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: "2", unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/quantity }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: -1 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/unit_price }] } } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 10000001 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/0/unit_price }] } } }
  - request: POST /orders
    json:
      customer_id: "${ada}"
      currency: EUR
      lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }, { sku: TEA-1, quantity: 0, unit_price: 1250 }]
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/1/quantity }] } } }

  # A note of 501 characters, and 51 lines.
  - request: POST /orders
    json:
      {
        customer_id: "${ada}",
        currency: EUR,
        lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }],
        note: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx,
      }
    expect: { status: 422, json: { error: { code: invalid } } }
  - request: POST /orders
    json:
      customer_id: "${ada}"
      currency: EUR
      lines:
        [
          &a { sku: TEA-1, quantity: 1, unit_price: 1 },
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
          *a,
        ]
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines }] } } }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ id: "${order}" }] } }

  # The bounds themselves are allowed.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: GBP, lines: [], note: null }
    expect: { status: 201, json: { currency: GBP, lines: [], total: 0, note: null } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: USD, lines: [{ sku: A-1, quantity: 1, unit_price: 0 }] }
    expect: { status: 201, json: { currency: USD, total: 0 } }
  - request: POST /orders
    json:
      {
        customer_id: "${ada}",
        currency: EUR,
        lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }],
        note: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx,
      }
    expect: { status: 201, json: { note: "~^x{500}$" } }
  - request: POST /orders
    json:
      customer_id: "${ada}"
      currency: EUR
      lines:
        [
          &b { sku: ABCDEFGHIJ0123456789, quantity: 999, unit_price: 10000000 },
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
          *b,
        ]
    expect: { status: 201, json: { total: 499500000000 } }
