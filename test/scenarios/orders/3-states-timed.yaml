about: A placed order expires by itself 30 minutes after it was placed, once, and no other order does.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: mock
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.paid, order.dropped] }
    expect: { status: 201 }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { draft: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { paid: /id }
  - request: POST /orders/${paid}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${paid}/pay
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - delivery: { json: { type: order.paid, data: { id: "${paid}" } } }
    save: { start: /id }

  # The time counts from the move, not from creation.
  - request: POST /_ninefold/clock
    json: { advance: "20 minutes" }
    expect: { status: 200 }
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /_ninefold/clock
    json: { advance: "29 minutes" }
    expect: { status: 200 }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: placed } }
  - request: POST /_ninefold/clock
    json: { advance: "2 minutes" }
    expect: { status: 200 }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: expired } }
  - request: GET /orders/${draft}
    expect: { status: 200, json: { status: draft } }
  - request: GET /orders/${paid}
    expect: { status: 200, json: { status: paid } }
  - delivery: { json: { type: order.dropped, data: { id: "${order}", status: expired } } }

  # Nothing leads on from expired.
  - request: POST /orders/${order}/place
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/cancel
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: expired } }

  # An order that left placed in time stays where it went.
  - request: POST /orders/${draft}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${draft}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - request: POST /_ninefold/clock
    json: { advance: "31 minutes" }
    expect: { status: 200 }
  - request: GET /orders/${draft}
    expect: { status: 200, json: { status: cancelled } }
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${start}" }
    listen_ms: 1500
    expect:
      status: 200
      json:
        - { event: order.dropped, data: { data: { id: "${order}", status: expired } } }
        - { event: order.dropped, data: { data: { id: "${draft}", status: cancelled } } }
