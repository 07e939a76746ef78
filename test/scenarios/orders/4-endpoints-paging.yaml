about: Cursors walk a list newest first, and writes between pages never skip or repeat a record.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /customers
    json: { email: ada@example.com, name: Ada }
    expect: { status: 201 }
    save: { ada: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 500 }] }
    expect: { status: 201 }
    save: { a: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 100 }] }
    expect: { status: 201 }
    save: { b: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 500 }] }
    expect: { status: 201 }
    save: { c: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 500 }] }
    expect: { status: 201 }
    save: { d: /id }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 1, unit_price: 900 }] }
    expect: { status: 201 }
    save: { e: /id }
  - request: GET /orders?limit=2
    expect: { status: 200, json: { data: [{ id: "${e}" }, { id: "${d}" }], has_more: true } }
    save: { next: /next_cursor }
  - request: GET /orders?limit=2&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${c}" }, { id: "${b}" }], has_more: true } }
    save: { next: /next_cursor }
  - request: GET /orders?limit=2&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${a}" }], has_more: false, next_cursor: null } }

  # A last page that is full has no next.
  - request: GET /orders?limit=5
    expect:
      status: 200
      json:
        {
          data: [{ id: "${e}" }, { id: "${d}" }, { id: "${c}" }, { id: "${b}" }, { id: "${a}" }],
          has_more: false,
          next_cursor: null,
        }

  # A page may end within a tie, and filters hold on later pages.
  - request: GET /orders?sort=total&limit=2
    expect: { status: 200, json: { data: [{ id: "${b}" }, { id: "${d}" }], has_more: true } }
    save: { next: /next_cursor }
  - request: GET /orders?sort=total&limit=2&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${c}" }, { id: "${a}" }], has_more: true } }
    save: { next: /next_cursor }
  - request: GET /orders?sort=total&limit=2&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${e}" }], has_more: false, next_cursor: null } }
  - request: GET /customers/${ada}/orders?min_total=500&limit=3
    expect: { status: 200, json: { data: [{ id: "${e}" }, { id: "${d}" }, { id: "${c}" }], has_more: true } }
    save: { next: /next_cursor }
  - request: GET /customers/${ada}/orders?min_total=500&limit=3&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${a}" }], has_more: false, next_cursor: null } }

  # An insert between pages.
  - request: GET /orders?limit=2
    expect: { status: 200, json: { data: [{ id: "${e}" }, { id: "${d}" }], has_more: true } }
    save: { next: /next_cursor }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { f: /id }
  - request: GET /orders?limit=2&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${c}" }, { id: "${b}" }], has_more: true } }
    save: { next: /next_cursor }

  # A delete between pages, of the very record at which the page ended.
  - request: DELETE /orders/${b}
    expect: { status: 204 }
  - request: GET /orders?limit=2&cursor=${next}
    expect: { status: 200, json: { data: [{ id: "${a}" }], has_more: false, next_cursor: null } }

  # An update does not move a record in the list.
  - request: PATCH /orders/${a}
    json: { note: Ring twice }
    expect: { status: 200 }
  - request: GET /orders
    expect:
      { status: 200, json: { data: [{ id: "${f}" }, { id: "${e}" }, { id: "${d}" }, { id: "${c}" }, { id: "${a}" }] } }

  # A bad position.
  - request: GET /orders?cursor=nonsense
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: cursor }] } } }
  - request: GET /customers?cursor=nonsense
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: cursor }] } } }
