about: The same caller, key and POST get the first successful reply again, with no second effect.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.created] }
    expect: { status: 201 }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id, reply: "" }
  - delivery: { json: { type: order.created, data: { id: "${order}" } } }
    save: { start: /id }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201, json: "${reply}" }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ id: "${order}" }] } }

  # It is the first reply, though the record has moved on. Moves are replayed too.
  - request: POST /orders/${order}/place
    headers: { Idempotency-Key: two }
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/pay
    headers: { Idempotency-Key: three }
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201, json: "${reply}" }
  - request: POST /orders/${order}/place
    headers: { Idempotency-Key: two }
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/pay
    headers: { Idempotency-Key: three }
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: paid } }

  # Another body or another path under the key.
  - request: POST /orders
    headers: { Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: USD, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: key_reused } } }
  - request: POST /customers
    headers: { Idempotency-Key: one }
    json: { email: grace@example.com, name: Grace }
    expect: { status: 422, json: { error: { code: key_reused } } }

  # Keys are each caller's own.
  - request: POST /orders
    headers: { X-Api-Key: example-north-clerk, Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { clerks: /id }
  - request: POST /orders/${clerks}/place
    headers: { Idempotency-Key: two }
    expect: { status: 422, json: { error: { code: key_reused } } }

  # Failures are not remembered.
  - request: POST /orders/${clerks}/pay
    headers: { Idempotency-Key: four }
    json: { amount: 2500 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${clerks}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${clerks}/pay
    headers: { Idempotency-Key: four }
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /orders
    headers: { Idempotency-Key: five }
    json: { customer_id: "${ada}", currency: JPY, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /currency }] } } }
  - request: POST /orders
    headers: { Idempotency-Key: five }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { mended: /id }

  # Eight at once.
  - request: POST /orders
    headers: { Idempotency-Key: six }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    times: 8
    expect: { status: 201 }
    same: /id
    save: { raced: /id }
  - request: GET /orders
    expect:
      {
        status: 200,
        json: { data: [{ id: "${raced}" }, { id: "${mended}" }, { id: "${clerks}" }, { id: "${order}" }] },
      }

  # No replay raised an event.
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${start}" }
    listen_ms: 1500
    expect:
      status: 200
      json:
        - { event: order.paid, data: { data: { id: "${order}" } } }
        - { event: order.created, data: { data: { id: "${clerks}" } } }
        - { event: order.paid, data: { data: { id: "${clerks}" } } }
        - { event: order.created, data: { data: { id: "${mended}" } } }
        - { event: order.created, data: { data: { id: "${raced}" } } }
