about: A header selects the version, and replies name it with its dates.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: GET /orders
    expect: { status: 200, headers: { Orders-Version: "2026-10-01", Deprecation: $absent, Sunset: $absent } }
  - request: GET /orders
    headers: { Orders-Version: "2026-10-01" }
    expect: { status: 200, headers: { Orders-Version: "2026-10-01", Deprecation: $absent, Sunset: $absent } }

  # A deprecated version, errors included.
  - request: GET /orders
    headers: { Orders-Version: "2025-09-01" }
    expect:
      {
        status: 200,
        headers: { Orders-Version: "2025-09-01", Deprecation: "@1790812800", Sunset: "Mon, 01 Oct 2040 00:00:00 GMT" },
      }
  - request: POST /customers
    headers: { Orders-Version: "2025-09-01" }
    json: { email: ada@example.com, name: Ada }
    expect:
      {
        status: 201,
        headers: { Orders-Version: "2025-09-01", Deprecation: "@1790812800", Sunset: "Mon, 01 Oct 2040 00:00:00 GMT" },
      }
    save: { ada: /id }
  - request: GET /orders/ord_00000000000000
    headers: { Orders-Version: "2025-09-01" }
    expect:
      status: 404
      headers: { Orders-Version: "2025-09-01", Deprecation: "@1790812800", Sunset: "Mon, 01 Oct 2040 00:00:00 GMT" }
      json: { error: { code: not_found } }

  # Retired and unknown versions do nothing.
  - request: GET /customers/${ada}
    headers: { Orders-Version: "2024-01-15" }
    expect: { status: 410, json: { error: { code: version_retired } } }
  - request: DELETE /customers/${ada}
    headers: { Orders-Version: "2024-01-15" }
    expect: { status: 410, json: { error: { code: version_retired } } }
  - request: GET /customers/${ada}
    headers: { Orders-Version: "2026-01-01" }
    expect: { status: 400, json: { error: { code: unknown_version } } }
  - request: DELETE /customers/${ada}
    headers: { Orders-Version: "2099-01-01" }
    expect: { status: 400, json: { error: { code: unknown_version } } }
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${ada}" }] } }
