about: A failed delivery is tried again with the same id, and a pending retry survives SIGKILL.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.created] }
    expect: { status: 201 }
    save: { secret: /secret }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - receiver_fails: 2
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - delivery: { accepted: false, secret: "${secret}", json: { data: { id: "${order}" } } }
    save: { event: /id, message: "header:webhook-id" }

  # The second attempt comes after 1 second, and the third only 5 seconds after that.
  - delivery: { accepted: false, secret: "${secret}", headers: { webhook-id: "${message}" }, json: { id: "${event}" } }
  - no_delivery: { path: /hook }
  - restart: true
  - delivery: { accepted: true, secret: "${secret}", headers: { webhook-id: "${message}" }, json: { id: "${event}" } }
