about: Attempts follow the stated waits, and end with them.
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
  - receiver_fails: 100
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - delivery: { accepted: false, json: { data: { id: "${order}" } } }
    save: { event: /id, message: "header:webhook-id" }
  - delivery: { accepted: false, headers: { webhook-id: "${message}" }, json: { id: "${event}" } }
  - delivery: { accepted: false, headers: { webhook-id: "${message}" }, json: { id: "${event}" } }

  # 5 minutes.
  - wait_ms: 500
  - request: POST /_ninefold/clock
    json: { advance: "4 minutes" }
    expect: { status: 200 }
  - no_delivery: { accepted: false }
  - request: POST /_ninefold/clock
    json: { advance: "2 minutes" }
    expect: { status: 200 }
  - delivery: { accepted: false, headers: { webhook-id: "${message}" }, json: { id: "${event}" } }

  # 2 hours.
  - wait_ms: 500
  - request: POST /_ninefold/clock
    json: { advance: "115 minutes" }
    expect: { status: 200 }
  - no_delivery: { accepted: false }
  - request: POST /_ninefold/clock
    json: { advance: "10 minutes" }
    expect: { status: 200 }
  - delivery: { accepted: false, headers: { webhook-id: "${message}" }, json: { id: "${event}" } }

  # There is no sixth attempt.
  - wait_ms: 500
  - request: POST /_ninefold/clock
    json: { advance: "48 hours" }
    expect: { status: 200 }
  - no_delivery: { accepted: false }
