about: Listing webhooks has its own rate for each caller, and a refusal says when to come back.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: GET /webhooks
    times: 5
    expect: { status: 200 }
  - request: GET /webhooks
    times: 40
    expect: { status: [200, 429] }
    some: { status: 429, headers: { Retry-After: "~." }, json: { error: { code: rate_limited, fields: [] } } }

  # Another caller and other endpoints are not held back.
  - request: GET /webhooks
    headers: { X-Api-Key: example-south-admin }
    times: 5
    expect: { status: 200 }
  - request: GET /orders
    times: 40
    expect: { status: 200 }

  # The allowance comes back.
  - wait_ms: 2100
  - request: GET /webhooks
    times: 5
    expect: { status: 200 }

  # A burst within the overall rate is served.
  - request: GET /customers
    headers: { X-Api-Key: example-north-viewer }
    times: 300
    expect: { status: 200 }
