about: A webhook gets the events that it lists, of its own shop, until it is deleted.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /webhooks
    json: { url: "${receiver}/all", events: [order.created, order.paid, order.shipped, order.dropped] }
    expect: { status: 201 }
    save: { all_secret: /secret }
  - request: POST /webhooks
    json: { url: "${receiver}/paid", events: [order.paid] }
    expect: { status: 201 }
    save: { paid_secret: /secret }
  - request: POST /webhooks
    headers: { X-Api-Key: example-south-admin }
    json: { url: "${receiver}/south", events: [order.created, order.paid, order.shipped, order.dropped] }
    expect: { status: 201 }
    save: { south_secret: /secret }
  - request: POST /webhooks
    json: { url: "${receiver}/deleted", events: [order.created, order.paid, order.shipped, order.dropped] }
    expect: { status: 201 }
    save: { deleted: /id }
  - request: DELETE /webhooks/${deleted}
    expect: { status: 204 }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }

  # Each webhook is signed with its own secret.
  - delivery: { path: /all, secret: "${all_secret}", json: { type: order.created, data: { id: "${order}" } } }
  - delivery: { path: /all, secret: "${all_secret}", json: { type: order.paid, data: { id: "${order}" } } }
  - delivery: { path: /paid, secret: "${paid_secret}", json: { type: order.paid, data: { id: "${order}" } } }
  - no_delivery: { path: /paid, json: { type: order.created } }
  - no_delivery: { path: "~^/(south|deleted)$" }

  # And the other way round.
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
  - delivery:
      {
        path: /south,
        secret: "${south_secret}",
        json: { type: order.created, data: { id: "${southern}", shop: south } },
      }
  - no_delivery: { path: /all, json: { data: { shop: south } } }
