about: A customer has the stated fields, bounds and default, and the server owns the rest.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect:
      status: 201
      json:
        id: "~^cus_[a-z0-9]{14}$"
        shop: north
        email: grace@example.com
        name: Grace
        tier: standard
        created_at: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$'
    save: { grace: /id, created: /created_at }
  - request: GET /customers/${grace}
    expect:
      {
        status: 200,
        json:
          {
            id: "${grace}",
            shop: north,
            email: grace@example.com,
            name: Grace,
            tier: standard,
            created_at: "${created}",
          },
      }

  # Required fields, types, formats and allowed values.
  - request: POST /customers
    json: { name: Ada }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /email }] } } }
  - request: POST /customers
    json: { email: ada@example.com }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }
  - request: POST /customers
    json: { email: ada.example.com, name: Ada }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /email }] } } }
  - request: POST /customers
    json: { email: ada@example.com, name: 7 }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }
  - request: POST /customers
    json: { email: ada@example.com, name: null }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }
  - request: POST /customers
    json: { email: ada@example.com, name: "" }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada, tier: Gold }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /tier }] } } }

  # A name of 81 characters, and an email of 255.
  - request: POST /customers
    json:
      {
        email: ada@example.com,
        name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx,
      }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /name }] } } }
  - request: POST /customers
    json:
      {
        email: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx@xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.example.com,
        name: Ada,
      }
    expect: { status: 422, json: { error: { code: invalid } } }
  - request: GET /customers
    expect: { status: 200, json: { data: [{ id: "${grace}" }] } }

  # The bounds themselves are allowed, and length counts characters.
  - request: POST /customers
    json: { email: ada@example.com, name: A, tier: gold }
    expect: { status: 201, json: { name: A, tier: gold } }
  - request: POST /customers
    json:
      {
        email: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx@xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.example.com,
        name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx,
      }
    expect: { status: 201 }
  - request: POST /customers
    json:
      email: tea@example.com
      name: "🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵🍵"
    expect: { status: 201, json: { name: "~^(🍵){80}$" } }

  # What the server owns is ignored in a request.
  - request: POST /customers
    json:
      {
        email: alan@example.com,
        name: Alan,
        id: cus_00000000000000,
        shop: south,
        created_at: "2001-01-01T00:00:00.000Z",
      }
    expect: { status: 201, json: { id: "~^cus_(?!0{14})", shop: north, created_at: "~^(?!2001)" } }
  - request: PATCH /customers/${grace}
    json: { id: cus_00000000000000, shop: south, created_at: "2001-01-01T00:00:00.000Z" }
    expect: { status: 200, json: { id: "${grace}", shop: north, created_at: "${created}" } }
