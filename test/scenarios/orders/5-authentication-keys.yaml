about: Every endpoint needs a known credential in the stated place.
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
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { placed: /id }
  - request: POST /orders/${placed}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { paid: /id }
  - request: POST /orders/${paid}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${paid}/pay
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.dropped] }
    expect: { status: 201 }
    save: { hook: /id }

  # No credential.
  - request: GET /customers
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers/${ada}
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers/${ada}/orders
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /orders
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /orders/${order}
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /customers
    headers: { X-Api-Key: null }
    json: { email: alan@example.com, name: Alan }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: PATCH /customers/${ada}
    headers: { X-Api-Key: null }
    json: { name: Changed }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /orders
    headers: { X-Api-Key: null }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: PATCH /orders/${order}
    headers: { X-Api-Key: null }
    json: { note: Changed }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /orders/${order}/place
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /orders/${order}/cancel
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /orders/${placed}/pay
    headers: { X-Api-Key: null }
    json: { amount: 2500 }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /orders/${paid}/ship
    headers: { X-Api-Key: null }
    json: { tracking_number: TRACK-1 }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: DELETE /customers/${grace}
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: DELETE /orders/${order}
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: POST /webhooks
    headers: { X-Api-Key: null }
    json: { url: "${receiver}/hook", events: [order.paid] }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /webhooks
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: DELETE /webhooks/${hook}
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /events
    headers: { X-Api-Key: null }
    listen_ms: 1000
    expect: { status: 401, json: { error: { code: unauthenticated } } }

  # A wrong key, a caller's id, and the right secret in the wrong place.
  - request: GET /customers
    headers: { X-Api-Key: example-north-admi }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers
    headers: { X-Api-Key: EXAMPLE-NORTH-ADMIN }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers
    headers: { X-Api-Key: north-admin }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers
    headers: { X-Api-Key: "" }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers?X-Api-Key=example-north-admin
    headers: { X-Api-Key: null }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers
    headers: { X-Api-Key: null, Authorization: "Basic bm9ydGgtYWRtaW46ZXhhbXBsZS1ub3J0aC1hZG1pbg==" }
    expect: { status: 401, json: { error: { code: unauthenticated } } }

  # Nothing changed.
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${grace}" }, { name: Ada }] } }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ status: paid }, { status: placed }, { status: draft, note: null }] } }
  - request: GET /webhooks
    expect: { status: 200, json: { data: [{ id: "${hook}" }] } }
