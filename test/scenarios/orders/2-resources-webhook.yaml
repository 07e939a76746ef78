about: A webhook has the stated fields and bounds, and its secret is shown once.
contract_file: ../../../examples/orders/contract.md
callers_file: ../../../examples/orders/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { X-Api-Key: example-north-admin }
steps:
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.paid], secret: chosen-by-the-client }
    expect:
      status: 201
      json:
        id: "~^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"
        shop: north
        url: "${receiver}/hook"
        events: [order.paid]
        secret: "~^(?!chosen-by-the-client)."
    save: { first: /id }
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.created, order.paid, order.shipped, order.dropped] }
    expect:
      { status: 201, json: { events: [order.created, order.paid, order.shipped, order.dropped], secret: $present } }
    save: { second: /id }

  # Required fields, the format, and the values and count of the list.
  - request: POST /webhooks
    json: { events: [order.paid] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /url }] } } }
  - request: POST /webhooks
    json: { url: "${receiver}/hook" }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /events }] } } }
  - request: POST /webhooks
    json: { url: not an address, events: [order.paid] }
    expect: { status: 422, json: { error: { code: invalid } } }
  - request: POST /webhooks
    json: { url: "ftp://127.0.0.1/hook", events: [order.paid] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /url }] } } }
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /events }] } } }
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.created, order.paid, order.shipped, order.dropped, order.paid] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /events }] } } }
  - request: POST /webhooks
    json: { url: "${receiver}/hook", events: [order.paid, order.lost] }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /events/1 }] } } }

  # An address of more than 2000 characters.
  - request: POST /webhooks
    json:
      {
        url: "${receiver}/xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        events: [order.paid],
      }
    expect: { status: 422, json: { error: { code: invalid, fields: [{ path: /url }] } } }

  # Lists never show the secret.
  - request: GET /webhooks
    expect:
      status: 200
      json:
        data:
          - { id: "${second}", events: [order.created, order.paid, order.shipped, order.dropped], secret: $absent }
          - { id: "${first}", url: "${receiver}/hook", secret: $absent }
  - request: DELETE /webhooks/${first}
    expect: { status: 204, text: "" }
  - request: DELETE /webhooks/${first}
    expect: { status: 404, json: { error: { code: not_found } } }
  - request: GET /webhooks
    expect: { status: 200, json: { data: [{ id: "${second}" }] } }
