about: The service issues tokens as RFC 6749 says, and a token stands for its caller, also after SIGKILL.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
steps:
  # Basic credentials for north-clerk, north-viewer and south-admin.
  - request: POST /oauth/token
    headers: { Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1jbGVyaw==" }
    form: { grant_type: client_credentials }
    expect:
      status: 200
      headers: { Content-Type: "~^application/json", Cache-Control: "~no-store" }
      json: { access_token: $present, token_type: "~^[Bb]earer$", expires_in: "~^(899|900)$" }
    save: { clerk: /access_token }
  - request: POST /oauth/token
    headers: { Authorization: Basic bm9ydGgtdmlld2VyOmV4YW1wbGUtbm9ydGgtdmlld2Vy }
    form: { grant_type: client_credentials }
    expect: { status: 200 }
    save: { viewer: /access_token }
  - request: POST /oauth/token
    headers: { Authorization: "Basic c291dGgtYWRtaW46ZXhhbXBsZS1zb3V0aC1hZG1pbg==" }
    form: { grant_type: client_credentials }
    expect: { status: 200 }
    save: { south: /access_token }

  # A token has its caller's shop and roles.
  - request: POST /customers
    headers: { Authorization: "Bearer ${clerk}" }
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201, json: { shop: north } }
    save: { ada: /id }
  - request: DELETE /customers/${ada}
    headers: { Authorization: "Bearer ${clerk}" }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: GET /customers/${ada}
    headers: { Authorization: "Bearer ${viewer}" }
    expect: { status: 200 }
  - request: PATCH /customers/${ada}
    headers: { Authorization: "Bearer ${viewer}" }
    json: { name: Changed }
    expect: { status: 403, json: { error: { code: forbidden } } }
  - request: GET /customers/${ada}
    headers: { Authorization: "Bearer ${south}" }
    expect: { status: 404, json: { error: { code: not_found } } }

  # It is the same caller by key or by token.
  - request: POST /orders
    headers: { X-Api-Key: example-north-clerk, Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }
  - request: POST /orders
    headers: { Authorization: "Bearer ${clerk}", Idempotency-Key: one }
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201, json: { id: "${order}" } }

  # Only an issued token is a token.
  - request: GET /customers/${ada}
    headers: { Authorization: "Bearer x${clerk}" }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers/${ada}
    headers: { Authorization: Bearer example-north-clerk }
    expect: { status: 401, json: { error: { code: unauthenticated } } }
  - request: GET /customers/${ada}
    headers: { X-Api-Key: "${clerk}" }
    expect: { status: 401, json: { error: { code: unauthenticated } } }

  # Errors are in the RFC's own format: a wrong secret, an unknown client, another grant, no grant.
  - request: POST /oauth/token
    headers: { Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1hZG1pbg==" }
    form: { grant_type: client_credentials }
    expect:
      { status: 401, headers: { WWW-Authenticate: "~^Basic" }, json: { error: invalid_client, access_token: $absent } }
  - request: POST /oauth/token
    headers: { Authorization: "Basic bm9ib2R5OmV4YW1wbGUtbm9ydGgtY2xlcms=" }
    form: { grant_type: client_credentials }
    expect: { status: 401, json: { error: invalid_client } }
  - request: POST /oauth/token
    headers: { Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1jbGVyaw==" }
    form: { grant_type: "urn:example:no-such-grant" }
    expect: { status: 400, json: { error: unsupported_grant_type } }
  - request: POST /oauth/token
    headers: { Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1jbGVyaw==" }
    form: {}
    expect: { status: 400, json: { error: invalid_request } }

  # The token endpoint is outside versions.
  - request: POST /oauth/token
    headers: { Authorization: "Basic bm9ydGgtY2xlcms6ZXhhbXBsZS1ub3J0aC1jbGVyaw==", Orders-Version: "2024-01-15" }
    form: { grant_type: client_credentials }
    expect: { status: 200, json: { access_token: $present } }

  # Tokens outlive the process.
  - restart: true
  - request: GET /customers/${ada}
    headers: { Authorization: "Bearer ${clerk}" }
    expect: { status: 200 }
  - request: DELETE /customers/${ada}
    headers: { Authorization: "Bearer ${viewer}" }
    expect: { status: 403, json: { error: { code: forbidden } } }
