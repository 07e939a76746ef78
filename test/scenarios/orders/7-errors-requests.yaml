about: A request that is wrong in its form gets the stated status, code and error body.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  # malformed
  - request: POST /customers
    headers: { Content-Type: application/json }
    body: '{"email":'
    expect:
      status: 400
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: bad_request, message: "~.", fields: [] } }
  - request: POST /customers
    headers: { Content-Type: application/json }
    body: "name=Ada"
    expect:
      status: 400
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: bad_request, message: "~.", fields: [] } }

  # wrong media type
  - request: POST /customers
    headers: { Content-Type: text/plain }
    body: '{"email":"ada@example.com","name":"Ada"}'
    expect:
      status: 415
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: wrong_media_type, message: "~.", fields: [] } }
  - request: POST /customers
    form: { email: ada@example.com, name: Ada }
    expect:
      status: 415
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: wrong_media_type, message: "~.", fields: [] } }

  # not acceptable
  - request: GET /customers
    headers: { Accept: application/xml }
    expect:
      status: 406
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: not_acceptable, message: "~.", fields: [] } }
  - request: POST /customers
    headers: { Accept: text/html }
    json: { email: ada@example.com, name: Ada }
    expect:
      status: 406
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: not_acceptable, message: "~.", fields: [] } }

  # None of them wrote, and plain variants of the right form are accepted.
  - request: GET /customers
    headers: { Accept: "text/html, */*;q=0.1" }
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers
    headers: { Accept: application/json }
    expect: { status: 200, json: { data: [] } }
  - request: POST /customers
    headers: { Content-Type: "application/json; charset=utf-8" }
    body: '{"email":"ada@example.com","name":"Ada"}'
    expect: { status: 201 }
    save: { ada: /id }

  # not found; serve has no test controls
  - request: GET /invoices
    expect:
      status: 404
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: not_found, message: "~.", fields: [] } }
  - request: GET /customers/cus_00000000000000
    expect:
      status: 404
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: not_found, message: "~.", fields: [] } }
  - request: POST /_ninefold/clock
    json: { advance: "1 minute" }
    expect: { status: 404 }

  # wrong method
  - request: PUT /customers/${ada}
    json: { email: ada@example.com, name: Ada }
    expect:
      status: 405
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: wrong_method, message: "~.", fields: [] } }
  - request: DELETE /customers
    expect:
      status: 405
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: wrong_method, message: "~.", fields: [] } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: GET /orders/${order}/place
    expect:
      status: 405
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: wrong_method, message: "~.", fields: [] } }

  # unauthenticated, forbidden, unknown version, retired version
  - request: GET /orders
    headers: { X-Api-Key: null }
    expect:
      status: 401
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: unauthenticated, message: "~.", fields: [] } }
  - request: DELETE /orders/${order}
    headers: { X-Api-Key: example-north-viewer }
    expect:
      status: 403
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: forbidden, message: "~.", fields: [] } }
  - request: GET /orders
    headers: { Orders-Version: latest }
    expect:
      status: 400
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: unknown_version, message: "~.", fields: [] } }
  - request: GET /orders
    headers: { Orders-Version: "2024-01-15" }
    expect:
      status: 410
      headers: { Content-Type: "~json", Ninefold-Open: $absent }
      json: { error: { code: version_retired, message: "~.", fields: [] } }

  # invalid: JSON that is no object, and paths as JSON Pointers
  - request: POST /customers
    json: []
    expect: { status: 422, json: { error: { code: invalid } } }
  - request: POST /customers
    json: null
    expect: { status: 422, json: { error: { code: invalid } } }
  - request: PATCH /customers/${ada}
    json: { name: "" }
    expect: { status: 422, json: { error: { code: invalid, message: "~.", fields: [{ path: /name, message: "~." }] } } }
  - request: PATCH /customers/${ada}
    json: { "a/b~c": 1 }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: "/a~1b~0c" }] } } }
  - request: POST /orders
    json:
      {
        customer_id: "${ada}",
        currency: EUR,
        lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }, { sku: x, quantity: 1, unit_price: 1 }],
      }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /lines/1/sku }] } } }
