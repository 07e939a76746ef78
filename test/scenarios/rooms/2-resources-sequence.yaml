about: Bookings are numbered from 1 within each room, and no number is used twice.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 201 }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: elm, seats: 4 }
    expect: { status: 201 }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { id: "~^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", room: oak, number: 1 } }
    save: { oak: /id }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 201, json: { number: 2 } }
  - request: POST /rooms/elm/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z", number: 7 }
    expect: { status: 201, json: { number: 1 } }
    save: { elm: /id }

  # The room and the number together name a booking.
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { id: "${oak}" } }
  - request: GET /rooms/elm/bookings/1
    expect: { status: 200, json: { id: "${elm}" } }
  - request: GET /rooms/elm/bookings/2
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }
  - request: GET /rooms/ash/bookings/1
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }
  - request: GET /rooms/oak/bookings/one
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }
  - request: GET /rooms/oak/bookings/${oak}
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }

  # An update keeps both.
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 2, number: 5, room: oak }
    expect: { status: 200, json: { id: "${oak}", room: oak, number: 1, people: 2 } }
  - request: PATCH /rooms/oak/bookings/2
    headers: { Authorization: Bearer example-second }
    json: { room: elm }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }

  # A refused booking takes no number, a cancelled one keeps its own, and counting survives SIGKILL.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: PATCH /rooms/oak/bookings/2
    headers: { Authorization: Bearer example-second }
    json: { state: cancelled }
    expect: { status: 200, json: { state: cancelled } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 201, json: { number: 3 } }
  - restart: true
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T11:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 4 } }
  - request: POST /rooms/elm/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 201, json: { number: 2 } }
