about: A reference must name a record, and a record that is named cannot be deleted.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /orders
    json: { customer_id: cus_00000000000000, currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /customer_id }] } } }
  - request: GET /customers/cus_00000000000000/orders
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
    save: { grace: /id }
  - request: GET /customers/${ada}/orders
    expect: { status: 200, json: { data: [] } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders
    json: { customer_id: "${grace}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { other: /id }
  - request: GET /customers/${ada}/orders
    expect: { status: 200, json: { data: [{ id: "${order}" }] } }
  - request: GET /customers/${grace}/orders
    expect: { status: 200, json: { data: [{ id: "${other}" }] } }

  # The reference does not cascade, whatever the state of the order.
  - request: DELETE /customers/${ada}
    expect: { status: 409, json: { error: { code: in_use } } }
  - request: GET /customers/${ada}
    expect: { status: 200 }
  - request: GET /orders/${order}
    expect: { status: 200 }
  - request: POST /orders/${other}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - request: DELETE /customers/${grace}
    expect: { status: 409, json: { error: { code: in_use } } }

  # Once the order is gone the customer can go, and can then be named no more.
  - request: DELETE /orders/${order}
    expect: { status: 204 }
  - request: DELETE /customers/${ada}
    expect: { status: 204 }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /customer_id }] } } }
  - request: GET /customers/${ada}/orders
    expect: { status: 404, json: { error: { code: not_found } } }
