about: A version is retired once its sunset has passed.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: mock
headers: { X-Api-Key: example-north-admin }
steps:
  - request: GET /orders
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 200 }
  - request: POST /_ninefold/clock
    json: { advance: "7300 days" }
    expect: { status: 200 }
  - request: GET /orders
    headers: { Orders-Version: "2025-09-01" }
    expect: { status: 410, json: { error: { code: version_retired } } }
  - request: GET /orders
    expect: { status: 200, headers: { Orders-Version: "2026-10-01" } }
