about: For another shop a record does not exist, by any path.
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

  # Lists.
  - request: GET /customers
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers?email=ada%40example.com
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers?q=a
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [] } }
  - request: GET /orders
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [] } }
  - request: GET /orders?status=draft&sort=total
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [] } }
  - request: GET /webhooks
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [] } }

  # Reads and writes.
  - request: GET /customers/${ada}
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /customers/${ada}/orders
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /orders/${order}
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: PATCH /customers/${ada}
    headers: { X-Api-Key: example-south-admin }
    json: { name: Changed }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: PATCH /orders/${order}
    headers: { X-Api-Key: example-south-admin }
    json: { note: Changed }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/${order}/place
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/${order}/cancel
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/${placed}/pay
    headers: { X-Api-Key: example-south-admin }
    json: { amount: 2500 }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/${paid}/ship
    headers: { X-Api-Key: example-south-admin }
    json: { tracking_number: TRACK-1 }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: DELETE /customers/${grace}
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: DELETE /orders/${order}
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: DELETE /webhooks/${hook}
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 404, json: { error: { code: not_found } } }

  # References.
  - request: POST /orders
    headers: { X-Api-Key: example-south-admin }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /customer_id }] } } }

  # A record belongs to its caller's shop, whatever the body says.
  - request: POST /customers
    headers: { X-Api-Key: example-south-admin }
    json: { email: alan@example.com, name: Alan, shop: north }
    expect: { status: 201, json: { shop: south } }
    save: { alan: /id }
  - request: GET /customers/${alan}
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /customers
    headers: { X-Api-Key: example-south-admin }
    expect: { status: 200, json: { data: [{ id: "${alan}" }] } }

  # Nothing changed.
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${grace}" }, { name: Ada }] } }
  - request: GET /orders
    expect: { status: 200, json: { data: [{ status: paid }, { status: placed }, { status: draft, note: null }] } }
  - request: GET /webhooks
    expect: { status: 200, json: { data: [{ id: "${hook}" }] } }
