about: The stream resumes after Last-Event-ID with the caller's events, in order, also after SIGKILL.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  # A delivery tells each shop the id of its first event.
  - request: POST /webhooks
    json: { url: "${receiver}/north", events: [order.created] }
    expect: { status: 201 }
  - request: POST /webhooks
    headers: { X-Api-Key: example-south-admin }
    json: { url: "${receiver}/south", events: [order.created] }
    expect: { status: 201 }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /customers
    headers: { X-Api-Key: example-south-admin }
    json: { email: alan@example.com, name: Alan }
    expect: { status: 201 }
    save: { alan: /id }
  - request: POST /orders
    headers: { X-Api-Key: example-south-admin }
    json: { customer_id: "${alan}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { southern: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - delivery: { json: { type: order.created, data: { id: "${order}" } } }
    save: { north_start: /id }
  - delivery: { json: { type: order.created, data: { id: "${southern}" } } }
    save: { south_start: /id }
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /orders/${southern}/cancel
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { status: cancelled } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 200, json: { status: shipped } }
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${north_start}" }
    listen_ms: 1500
    expect:
      status: 200
      headers: { Content-Type: "~^text/event-stream" }
      json:
        - {
            id: $present,
            event: order.paid,
            data:
              {
                id: $present,
                type: order.paid,
                timestamp: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$',
                data: { id: "${order}", status: paid },
              },
          }
        - { event: order.shipped, data: { data: { id: "${order}", status: shipped } } }
    save: { paid: /0/id, shipped: /1/id }
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${south_start}", X-Api-Key: example-south-admin }
    listen_ms: 1500
    expect: { status: 200, json: [{ event: order.dropped, data: { data: { id: "${southern}" } } }] }

  # A viewer may listen, from any event on.
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${paid}", X-Api-Key: example-north-viewer }
    listen_ms: 1500
    expect: { status: 200, json: [{ id: "${shipped}", event: order.shipped }] }

  # An event is stored with its change.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { last: /id }
  - restart: true
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${shipped}" }
    listen_ms: 1500
    expect: { status: 200, json: [{ event: order.created, data: { data: { id: "${last}" } } }] }
