about: Replies with one record carry an ETag, which If-None-Match and If-Match compare.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201, headers: { ETag: $present } }
    save: { ada: /id, first: "header:etag" }
  - request: GET /customers/${ada}
    expect: { status: 200, headers: { ETag: "${first}" } }
  - request: GET /customers/${ada}
    headers: { If-None-Match: "${first}" }
    expect: { status: 304, text: "" }
  - request: PATCH /customers/${ada}
    headers: { If-Match: "${first}" }
    json: { name: Ada King }
    expect: { status: 200, headers: { ETag: $present } }
    save: { second: "header:etag" }
  - request: GET /customers/${ada}
    headers: { If-None-Match: "${first}" }
    expect: { status: 200, headers: { ETag: "${second}" }, json: { name: Ada King } }
  - request: GET /customers/${ada}
    headers: { If-None-Match: "${second}" }
    expect: { status: 304 }

  # A stale tag stops an update or a delete.
  - request: PATCH /customers/${ada}
    headers: { If-Match: "${first}" }
    json: { name: Ada Byron }
    expect: { status: 412, json: { error: { code: stale } } }
  - request: DELETE /customers/${ada}
    headers: { If-Match: "${first}" }
    expect: { status: 412, json: { error: { code: stale } } }
  - request: GET /customers/${ada}
    expect: { status: 200, json: { name: Ada King } }

  # Of eight updates under one tag, one wins.
  - request: PATCH /customers/${ada}
    headers: { If-Match: "${second}" }
    json: { name: Ada Lovelace }
    times: 8
    expect: { status: [200, 412] }
    exactly_one: { status: 200 }

  # A move is a write too.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id, drafted: "header:etag" }
  - request: GET /orders/${order}
    headers: { If-None-Match: "${drafted}" }
    expect: { status: 304 }
  - request: POST /orders/${order}/place
    headers: { If-Match: "${drafted}" }
    expect: { status: 200, headers: { ETag: $present }, json: { status: placed } }
    save: { placed: "header:etag" }
  - request: POST /orders/${order}/cancel
    headers: { If-Match: "${drafted}" }
    expect: { status: 412, json: { error: { code: stale } } }
  - request: GET /orders/${order}
    headers: { If-None-Match: "${drafted}" }
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${order}/cancel
    headers: { If-Match: "${placed}" }
    expect: { status: 200, json: { status: cancelled } }

  # A delete with the current tag.
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
    save: { grace: /id, current: "header:etag" }
  - request: DELETE /customers/${grace}
    headers: { If-Match: "${current}" }
    expect: { status: 204 }
