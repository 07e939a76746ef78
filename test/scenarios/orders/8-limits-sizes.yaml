about: Bodies and pages keep to the stated sizes.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  # 64 KiB is 65,536 bytes.
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    pad_to: 65537
    expect: { status: 413, json: { error: { code: too_large, fields: [] } } }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    pad_to: 65536
    expect: { status: 201 }
    save: { ada: /id }
  - request: PATCH /customers/${ada}
    json: { name: Changed }
    pad_to: 65537
    expect: { status: 413, json: { error: { code: too_large } } }
  - request: GET /customers
    expect: { status: 200, json: { data: [{ name: Ada }] } }

  # Of 101 orders a page has 20 by default, and 100 at most.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    times: 50
    expect: { status: 201 }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    times: 51
    expect: { status: 201 }
  - request: GET /orders
    expect:
      {
        status: 200,
        json:
          { data: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}], has_more: true },
      }
  - request: GET /customers/${ada}/orders
    expect:
      {
        status: 200,
        json:
          { data: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}], has_more: true },
      }
  - request: GET /orders?limit=1
    expect: { status: 200, json: { data: [{}], has_more: true } }
  - request: GET /orders?limit=100
    expect:
      status: 200
      json:
        data:
          [
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
            {},
          ]
        has_more: true
    save: { next: /next_cursor }
  - request: GET /orders?limit=100&cursor=${next}
    expect: { status: 200, json: { data: [{}], has_more: false, next_cursor: null } }
  - request: GET /orders?limit=101
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: limit }] } } }
  - request: GET /orders?limit=0
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: limit }] } } }
  - request: GET /orders?limit=-1
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: limit }] } } }
  - request: GET /orders?limit=many
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: limit }] } } }
  - request: GET /customers?limit=101
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: limit }] } } }
  - request: GET /webhooks?limit=101
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: limit }] } } }
