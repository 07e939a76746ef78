about: A token lives for 15 minutes, and a key for ever.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: mock
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /oauth/token
    headers: { X-Api-Key: null, Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1jbGVyaw==" }
    form: { grant_type: client_credentials }
    expect: { status: 200 }
    save: { early: /access_token }
  - request: POST /_ninefold/clock
    json: { advance: "14 minutes" }
    expect: { status: 200 }
  - request: GET /orders
    headers: { X-Api-Key: null, Authorization: "Bearer ${early}" }
    expect: { status: 200 }
  - request: POST /oauth/token
    headers: { X-Api-Key: null, Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1jbGVyaw==" }
    form: { grant_type: client_credentials }
    expect: { status: 200 }
    save: { late: /access_token }
  - request: POST /_ninefold/clock
    json: { advance: "2 minutes" }
    expect: { status: 200 }
  - request: GET /orders
    headers: { X-Api-Key: null, Authorization: "Bearer ${early}" }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /orders
    headers: { X-Api-Key: null, Authorization: "Bearer ${late}" }
    expect: { status: 200 }
  - request: POST /_ninefold/clock
    json: { advance: "14 minutes" }
    expect: { status: 200 }
  - request: GET /orders
    headers: { X-Api-Key: null, Authorization: "Bearer ${late}" }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /orders
    headers: { X-Api-Key: example-north-clerk }
    expect: { status: 200 }
