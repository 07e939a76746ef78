about: Create, read, list and delete answer with the stated status, body and Location.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: GET /customers
    expect:
      {
        status: 200,
        headers: { Content-Type: "~^application/json" },
        json: { data: [], has_more: false, next_cursor: null },
      }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201, headers: { Content-Type: "~^application/json", Location: "~/customers/cus_[a-z0-9]{14}$" } }
    save: { ada: /id, customer: "" }
  - request: GET /customers/${ada}
    expect: { status: 200, headers: { Content-Type: "~^application/json" }, json: "${customer}" }
  - request: GET /customers
    expect: { status: 200, json: { data: ["${customer}"], has_more: false, next_cursor: null } }

  # Location names the new record. The request is repeated under one key, so that its id is known.
  - request: POST /orders
    headers: { Idempotency-Key: located }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id, record: "" }
  - request: POST /orders
    headers: { Idempotency-Key: located }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201, headers: { Location: "~/orders/${order}$" } }
  - request: GET /orders/${order}
    expect: { status: 200, json: "${record}" }
  - request: GET /orders
    expect: { status: 200, json: { data: ["${record}"] } }
  - request: GET /customers/${ada}/orders
    expect: { status: 200, json: { data: ["${record}"] } }

  # A webhook has no read endpoint, and so no Location.
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.paid] }
    expect: { status: 201, headers: { Location: $absent } }

  # A delete sends no body, and the record is gone.
  - request: DELETE /orders/${order}
    expect: { status: 204, text: "" }
  - request: GET /orders/${order}
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: DELETE /orders/${order}
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /orders
    expect: { status: 200, json: { data: [] } }
  - request: DELETE /customers/${ada}
    expect: { status: 204, text: "" }
  - request: GET /customers/${ada}
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /customers
    expect: { status: 200, json: { data: [] } }

  # A path parameter that fits no record is not found, whatever its form.
  - request: GET /customers/42
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /orders/%27%20or%201=1
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /orders/%00
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /customers/42/orders
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: DELETE /webhooks/not-a-uuid
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: PATCH /customers/cus_00000000000000
    json: { name: Nobody }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: PATCH /orders/ord_00000000000000
    json: { note: None }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/ord_00000000000000/place
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/ord_00000000000000/pay
    json: { amount: 2500 }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/ord_00000000000000/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/ord_00000000000000/cancel
    expect: { status: 404, json: { error: { code: not_found } } }
