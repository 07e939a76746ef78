about: Of the same move sent many times at once, one is made and raises one event.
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
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - delivery: { json: { type: order.created, data: { id: "${order}" } } }
    save: { start: /id }
  - request: POST /orders/${order}/place
    times: 8
    expect: { status: [200, 409] }
    exactly_one: { status: 200 }
    some: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    times: 8
    expect: { status: [200, 409] }
    exactly_one: { status: 200 }
    some: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    times: 8
    expect: { status: [200, 409] }
    exactly_one: { status: 200 }
    some: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: shipped } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { other: /id }
  - request: POST /orders/${other}/cancel
    times: 8
    expect: { status: [200, 409] }
    exactly_one: { status: 200 }
    some: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${start}" }
    listen_ms: 1500
    expect:
      status: 200
      json:
        - { event: order.paid, data: { data: { id: "${order}" } } }
        - { event: order.shipped, data: { data: { id: "${order}" } } }
        - { event: order.created, data: { data: { id: "${other}" } } }
        - { event: order.dropped, data: { data: { id: "${other}" } } }

  # So with a delete.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { spare: /id }
  - request: DELETE /orders/${spare}
    times: 8
    expect: { status: [204, 404] }
    exactly_one: { status: 204 }
