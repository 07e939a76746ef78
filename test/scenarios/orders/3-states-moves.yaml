about: Each stated move is made and sets what it says, and every other move is refused.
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
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { order: /id }

  # Draft.
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: draft } }

  # Placed.
  - request: POST /orders/${order}/place
    expect: { status: 200, json: { id: "${order}", status: placed, paid_at: null, tracking_number: null } }
  - request: POST /orders/${order}/place
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: placed } }

  # Paid.
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect:
      {
        status: 200,
        json: { status: paid, paid_at: '~^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$', tracking_number: null },
      }
    save: { paid_at: /paid_at }
  - request: POST /orders/${order}/place
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/cancel
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: paid } }

  # Shipped.
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 200, json: { status: shipped, paid_at: "${paid_at}", tracking_number: TRACK-1 } }
  - request: POST /orders/${order}/place
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/pay
    json: { amount: 2500 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${order}/cancel
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${order}
    expect: { status: 200, json: { status: shipped, paid_at: "${paid_at}", tracking_number: TRACK-1 } }

  # Cancelled, from draft and from placed.
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { early: /id }
  - request: POST /orders/${early}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - request: POST /orders/${early}/place
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${early}/pay
    json: { amount: 2500 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${early}/ship
    json: { tracking_number: TRACK-1 }
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: POST /orders/${early}/cancel
    expect: { status: 409, json: { error: { code: illegal_move } } }
  - request: GET /orders/${early}
    expect: { status: 200, json: { status: cancelled } }
  - request: POST /orders
    json: { customer_id: "${ada}", currency: EUR, lines: [{ sku: TEA-1, quantity: 2, unit_price: 1250 }] }
    expect: { status: 201 }
    save: { late: /id }
  - request: POST /orders/${late}/place
    expect: { status: 200, json: { status: placed } }
  - request: POST /orders/${late}/expire
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: POST /orders/${late}/cancel
    expect: { status: 200, json: { status: cancelled } }
  - request: GET /orders/${late}
    expect: { status: 200, json: { status: cancelled } }
