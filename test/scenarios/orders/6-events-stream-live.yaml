about: An open stream gets an event as it happens.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: mock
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

  # The order expires two seconds into the listening.
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /_ninefold/clock
    json: { advance: "1798 seconds" }
    expect: { status: 200 }
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${start}" }
    listen_ms: 5000
    expect: { status: 200, json: [{ event: order.dropped, data: { data: { id: "${order}", status: expired } } }] }
