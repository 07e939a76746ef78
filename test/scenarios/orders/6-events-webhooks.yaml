about: Each stated event is delivered, signed, with the record as it is after the change.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /webhooks
    json: { url: "${receiver}/all", events: [order.created, order.paid, order.shipped, order.dropped] }
    expect: { status: 201 }
    save: { secret: /secret }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id, record: "" }
  - delivery:
      path: /all
      secret: "${secret}"
      headers: { content-type: "~^application/json" }
      json:
        { id: $present, type: order.created, timestamp: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$', data: "${record}" }
    save: { first: /id }

  # Writes that no row names, and refused ones, raise nothing.
  - request: PATCH /orders/${order}
    json: { note: Ring twice }
    expect: { status: 200 }
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/pay
    json: { amount: 1 }
    expect: { status: 422, json: { error: { code: wrong_amount } } }
  - no_delivery: { json: { id: "~^(?!${first}$)" } }

  # The other events.
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - delivery:
      path: /all
      secret: "${secret}"
      json:
        {
          type: order.paid,
          data:
            { id: "${order}", status: paid, paid_at: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$', note: Ring twice },
        }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 200, json: { status: shipped } }
  - delivery:
      {
        path: /all,
        secret: "${secret}",
        json: { type: order.shipped, data: { id: "${order}", status: shipped, tracking_number: TRACK-1 } },
      }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { other: /id }
  - request: POST /orders/${other}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - delivery:
      { path: /all, secret: "${secret}", json: { type: order.created, data: { id: "${other}", status: draft } } }
  - delivery:
      { path: /all, secret: "${secret}", json: { type: order.dropped, data: { id: "${other}", status: cancelled } } }

  # The record is in the default version, whichever version made the change.
  - request: POST /orders
    headers: { Orders-Version: "2025-09-01" }
    json: { customer_id: "${ada}", currency: EUR, items: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { old: /id }
  - delivery:
      path: /all
      secret: "${secret}"
      json:
        {
          type: order.created,
          data: { id: "${old}", lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }], items: $absent },
        }
