about: An idempotency key is kept for 24 hours.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: mock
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
    save: { first: /id }
  - request: POST /_ninefold/clock
    json: { advance: "23 hours" }
    expect: { status: 200 }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201, json: { id: "${first}" } }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: USD, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: key_reused } } }
  - request: POST /_ninefold/clock
    json: { advance: "2 hours" }
    expect: { status: 200 }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { second: /id }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ id: "${second}" }, { id: "${first}" }] } }
