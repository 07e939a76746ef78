about: Each query parameter filters or sorts as stated.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada Lovelace }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /customers
    json: { email: grace@example.com, name: "Grace 100% Hopper" }
    expect: { status: 201 }
    save: { grace: /id }
  - request: POST /customers
    json: { email: alan@example.com, name: Alan Turing }
    expect: { status: 201 }
    save: { alan: /id }

  # equals
  - request: GET /customers?email=grace%40example.com
    expect: { status: 200, json: { data: [{ id: "${grace}" }] } }
  - request: GET /customers?email=race%40example.com
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers?email=Grace%40example.com
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers?email=grace
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: email }] } } }

  # contains, in any letter case, with no wildcards. The value needs only its type.
  - request: GET /customers?q=ACE
    expect: { status: 200, json: { data: [{ id: "${grace}" }, { id: "${ada}" }] } }
  - request: GET /customers?q=n%20t
    expect: { status: 200, json: { data: [{ id: "${alan}" }] } }
  - request: GET /customers?q=%25
    expect: { status: 200, json: { data: [{ id: "${grace}" }] } }
  - request: GET /customers?q=_
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers?q=xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    expect: { status: 200, json: { data: [] } }
  - request: GET /customers?q=ace&email=ada%40example.com
    expect: { status: 200, json: { data: [{ id: "${ada}" }] } }

  # Parameters not listed are ignored.
  - request: GET /customers?tier=gold&colour=red
    expect: { status: 200, json: { data: [{ id: "${alan}" }, { id: "${grace}" }, { id: "${ada}" }] } }

  # one of
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 900 }] }
    expect: { status: 201 }
    save: { a: /id }
  - wait_ms: 20
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 1000 }] }
    expect: { status: 201 }
    save: { b: /id }
  - wait_ms: 20
  - request: POST /orders
    json: { customer_id: "${grace}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 80 }] }
    expect: { status: 201 }
    save: { c: /id }
  - wait_ms: 20
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 900 }] }
    expect: { status: 201 }
    save: { d: /id }
  - wait_ms: 20
  - request: POST /orders/${b}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${c}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - request: GET /orders?status=draft
    expect: { status: 200, json: { data: [{ id: "${d}" }, { id: "${a}" }] } }
  - request: GET /orders?status=placed,cancelled
    expect: { status: 200, json: { data: [{ id: "${c}" }, { id: "${b}" }] } }
  - request: GET /orders?status=placed&status=draft
    expect: { status: 200, json: { data: [{ id: "${d}" }, { id: "${b}" }, { id: "${a}" }] } }
  - request: GET /orders?status=shipped
    expect: { status: 200, json: { data: [] } }
  - request: GET /orders?status=lost
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: status }] } } }
  - request: GET /orders?status=draft,lost
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: status }] } } }

  # at least
  - request: GET /orders?min_total=900
    expect: { status: 200, json: { data: [{ id: "${d}" }, { id: "${b}" }, { id: "${a}" }] } }
  - request: GET /orders?min_total=901
    expect: { status: 200, json: { data: [{ id: "${b}" }] } }
  - request: GET /orders?min_total=-5
    expect: { status: 200, json: { data: [{ id: "${d}" }, { id: "${c}" }, { id: "${b}" }, { id: "${a}" }] } }
  - request: GET /orders?min_total=much
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: min_total }] } } }

  # sort by, with ties in list order
  - request: GET /orders?sort=total
    expect: { status: 200, json: { data: [{ id: "${c}" }, { id: "${d}" }, { id: "${a}" }, { id: "${b}" }] } }
  - request: GET /orders?sort=-total
    expect: { status: 200, json: { data: [{ id: "${b}" }, { id: "${d}" }, { id: "${a}" }, { id: "${c}" }] } }
  - request: GET /orders?sort=created_at
    expect: { status: 200, json: { data: [{ id: "${a}" }, { id: "${b}" }, { id: "${c}" }, { id: "${d}" }] } }
  - request: GET /orders?sort=-created_at
    expect: { status: 200, json: { data: [{ id: "${d}" }, { id: "${c}" }, { id: "${b}" }, { id: "${a}" }] } }

  # They combine, and hold for every endpoint that lists orders.
  - request: GET /orders?status=draft,cancelled&min_total=81&sort=created_at
    expect: { status: 200, json: { data: [{ id: "${a}" }, { id: "${d}" }] } }
  - request: GET /customers/${ada}/orders?sort=-total
    expect: { status: 200, json: { data: [{ id: "${b}" }, { id: "${d}" }, { id: "${a}" }] } }
  - request: GET /customers/${ada}/orders?status=placed,cancelled
    expect: { status: 200, json: { data: [{ id: "${b}" }] } }
  - request: GET /customers/${ada}/orders?min_total=1000
    expect: { status: 200, json: { data: [{ id: "${b}" }] } }
