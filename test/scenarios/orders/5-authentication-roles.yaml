about: Each endpoint admits the roles that it names, and no other.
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

  # A viewer reads customers and orders, and nothing else.
  - request: GET /customers
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 200 }
  - request: GET /customers/${ada}
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 200 }
  - request: GET /customers/${ada}/orders
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 200 }
  - request: GET /orders
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 200 }
  - request: GET /orders/${order}
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 200 }
  - request: POST /customers
    headers: { X-Api-Key: example-north-viewer }
    json: { email: alan@example.com, name: Alan }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: PATCH /customers/${ada}
    headers: { X-Api-Key: example-north-viewer }
    json: { name: Changed }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /orders
    headers: { X-Api-Key: example-north-viewer }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: PATCH /orders/${order}
    headers: { X-Api-Key: example-north-viewer }
    json: { note: Changed }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /orders/${order}/place
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /orders/${order}/cancel
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /orders/${placed}/pay
    headers: { X-Api-Key: example-north-viewer }
    json: { amount: 2500 }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /orders/${paid}/ship
    headers: { X-Api-Key: example-north-viewer }
    json: { tracking_number: TRACK-1 }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: DELETE /customers/${grace}
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: DELETE /orders/${order}
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /webhooks
    headers: { X-Api-Key: example-north-viewer }
    json: { url: "${receiver}/hook", events: [order.paid] }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: GET /webhooks
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: DELETE /webhooks/${hook}
    headers: { X-Api-Key: example-north-viewer }
    expect: { status: 403, json: { error: { code: forbidden } } }

  # A clerk neither deletes nor looks after webhooks.
  - request: DELETE /customers/${grace}
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: DELETE /orders/${order}
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: POST /webhooks
    headers: { X-Api-Key: example-north-clerk }
    json: { url: "${receiver}/hook", events: [order.paid] }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: GET /webhooks
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: DELETE /webhooks/${hook}
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 403, json: { error: { code: forbidden } } }

  # Nothing changed.
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${grace}" }, { name: Ada }] } }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ status: paid }, { status: placed }, { status: draft, note: null }] } }
  - request: GET /webhooks
    expect: { status: 200, json: { data: [{ id: "${hook}" }] } }

  # A clerk reads, writes and moves.
  - request: GET /customers
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200 }
  - request: GET /customers/${ada}
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200 }
  - request: GET /customers/${ada}/orders
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200 }
  - request: GET /orders
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200 }
  - request: GET /orders/${order}
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200 }
  - request: POST /customers
    headers: { X-Api-Key: example-north-clerk }
    json: { email: alan@example.com, name: Alan }
    expect: { status: 201, json: { shop: north } }
  - request: PATCH /customers/${ada}
    headers: { X-Api-Key: example-north-clerk }
    json: { name: Changed }
    expect: { status: 200 }
  - request: POST /orders
    headers: { X-Api-Key: example-north-clerk }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
  - request: PATCH /orders/${order}
    headers: { X-Api-Key: example-north-clerk }
    json: { note: Changed }
    expect: { status: 200 }
  - request: POST /orders/${order}/place
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/cancel
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200, json: { status: cancelled } }
  - request: POST /orders/${placed}/pay
    headers: { X-Api-Key: example-north-clerk }
    json: { amount: 2500 }
    expect: { status: 200, json: { status: paid } }
  - request: POST /orders/${paid}/ship
    headers: { X-Api-Key: example-north-clerk }
    json: { tracking_number: TRACK-1 }
    expect: { status: 200, json: { status: shipped } }
