about: An email is unique within a shop, by exact match, also when requests race.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
    save: { grace: /id }
  - request: POST /customers
    json: { email: ada@example.com, name: Another Ada }
    expect: { status: 409, json: { error: { code: duplicate } } }
  - request: PATCH /customers/${grace}
    json: { email: ada@example.com }
    expect: { status: 409, json: { error: { code: duplicate } } }
  - request: GET /customers/${grace}
    expect: { status: 200, json: { email: grace@example.com } }

  # A record's own value, another letter case and another shop are no duplicates.
  - request: PATCH /customers/${ada}
    json: { email: ada@example.com }
    expect: { status: 200 }
  - request: POST /customers
    json: { email: Ada@example.com, name: Ada }
    expect: { status: 201, json: { email: Ada@example.com } }
  - request: POST /customers
    headers: { X-Api-Key: example-south-admin }
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201, json: { shop: south } }

  # An update or a delete frees the value.
  - request: PATCH /customers/${grace}
    json: { email: hopper@example.com }
    expect: { status: 200 }
  - request: POST /customers
    json: { email: grace@example.com, name: Grace }
    expect: { status: 201 }
  - request: DELETE /customers/${ada}
    expect: { status: 204 }
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }

  # Of eight at once, one wins.
  - request: POST /customers
    json: { email: alan@example.com, name: Alan }
    times: 8
    expect: { status: [201, 409] }
    exactly_one: { status: 201 }
    some: { status: 409, json: { error: { code: duplicate } } }
    save: { alan: /id }
  - request: GET /customers?email=alan%40example.com
    expect: { status: 200, json: { data: [{ id: "${alan}" }] } }
