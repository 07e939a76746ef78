about: Every acknowledged write survives SIGKILL.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
    save: { grace: /id }
  - request: POST /customers
    json: { email: alan@example.com, name: Alan }
    expect: { status: 201 }
    save: { alan: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { shipped: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { deleted: /id }
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.dropped] }
    expect: { status: 201 }
    save: { hook: /id }
  - request: POST /orders/${shipped}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${shipped}/pay
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /orders/${shipped}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 200, json: { status: shipped } }
  - request: DELETE /orders/${deleted}
    expect: { status: 204 }
  - request: DELETE /customers/${alan}
    expect: { status: 204 }
  - request: PATCH /orders/${order}
    json: { note: Ring twice, lines: [{ sku: TEA-1, quantity: 1, unit_price: 700 }] }
    expect: { status: 200 }
    save: { record: "" }
  - restart: true
  - request: GET /orders/${order}
    expect: { status: 200, json: "${record}" }
  - request: GET /orders/${shipped}
    expect:
      {
        status: 200,
        json: { status: shipped, tracking_number: TRACK-1, paid_at: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$' },
      }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ id: "${shipped}" }, { id: "${order}" }] } }
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${grace}" }, { id: "${ada}" }] } }
  - request: GET /webhooks
    expect: { status: 200, json: { data: [{ id: "${hook}" }] } }

  # Uniqueness, references, tenants and the list order carry on.
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 409, json: { error: { code: duplicate } } }
  - request: DELETE /customers/${ada}
    expect: { status: 409, json: { error: { code: in_use } } }
  - request: GET /orders/${order}
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /customers
    json: { email: edsger@example.com, name: Edsger }
    expect: { status: 201 }
    save: { edsger: /id }
  - restart: true
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${edsger}" }, { id: "${grace}" }, { id: "${ada}" }] } }
