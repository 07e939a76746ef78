about: Idempotency keys survive SIGKILL.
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
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id, reply: "" }
  - request: POST /orders/${order}/place
    headers: { Idempotency-Key: two }
    expect: { status: 200, json: { status: placed } }
  - restart: true
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201, json: "${reply}" }
  - request: POST /orders/${order}/place
    headers: { Idempotency-Key: two }
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: USD, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: key_reused } } }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ id: "${order}" }] } }
