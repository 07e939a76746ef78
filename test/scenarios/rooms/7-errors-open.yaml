about: An open endpoint answers 501, an error that is not covered is problem details, and each names the open part.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 201 }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { number: 1 } }

  # The open endpoint.
  - request: POST /invoices
    headers: { Authorization: Bearer example-desk }
    json: { amount: 1 }
    expect: { status: 501, headers: { Ninefold-Open: endpoints } }
  - request: POST /invoices
    expect: { status: 501, headers: { Ninefold-Open: endpoints } }

  # Errors that part 7 does not cover.
  - request: GET /rooms
    headers: { Authorization: null }
    expect:
      status: 401
      headers: &problem { Content-Type: '~^application/problem\+json', Ninefold-Open: errors }
      json: {}
  - request: GET /events
    headers: { Authorization: null, Accept: text/event-stream }
    listen_ms: 1000
    expect: { status: 401, headers: *problem, json: {} }
  - request: POST /rooms
    json: { id: elm, seats: 4 }
    expect: { status: 403, headers: *problem, json: {} }
  - request: GET /rooms/ash
    expect: { status: 404, headers: *problem, json: {} }
  - request: GET /desks
    expect: { status: 404, headers: *problem, json: {} }
  - request: DELETE /bookings
    expect: { status: 405, headers: *problem, json: {} }
  - request: GET /rooms
    headers: { Accept: application/xml }
    expect: { status: 406, headers: *problem, json: {} }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk, Content-Type: application/json }
    body: '{"id":'
    expect: { status: 400, headers: *problem, json: {} }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk, Content-Type: text/plain }
    body: '{"id":"elm","seats":4}'
    expect: { status: 415, headers: *problem, json: {} }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: elm, seats: 0 }
    expect: { status: [400, 422], headers: *problem, json: {} }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 409, headers: *problem, json: {} }

  # Those that it covers have its body, and no reply that is stated carries the header.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 409, headers: { Ninefold-Open: $absent }, json: { code: taken, message: "~." } }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: cancelled }
    expect: { status: 200, json: { state: cancelled } }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: booked }
    expect: { status: 409, headers: { Ninefold-Open: $absent }, json: { code: illegal_move, message: "~." } }
  - request: GET /rooms
    expect: { status: 200, headers: { Ninefold-Open: $absent }, json: [{ id: oak, seats: 4 }] }
