about: Each rule that must hold is checked on every record written, and raises its own error.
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
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 1 } }

  # A booking ends after it starts, and fits the room.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T15:00:00Z", end: "2041-03-04T14:00:00Z" }
    expect: { status: 422, json: { code: backwards } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T14:00:00Z", end: "2041-03-04T14:00:00Z" }
    expect: { status: 422, json: { code: backwards } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T14:00:00Z", end: "2041-03-04T15:00:00Z", people: 5 }
    expect: { status: 422, json: { code: too_small } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T14:00:00Z", end: "2041-03-04T15:00:00Z", people: 4 }
    expect: { status: 201, json: { number: 2, people: 4 } }

  # Every kind of overlap is refused, also with a booking that the caller cannot see.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:01:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T11:59:00Z", end: "2041-03-04T13:00:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:30:00Z", end: "2041-03-04T11:30:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T13:00:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 409, json: { code: taken } }

  # Bookings may touch, and another room is free.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { number: 3 } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T12:00:00Z", end: "2041-03-04T14:00:00Z" }
    expect: { status: 201, json: { number: 4 } }
  - request: POST /rooms/elm/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 1 } }

  # The rules hold for an update, on the whole record. A booking does not overlap itself.
  - request: PATCH /rooms/oak/bookings/1
    json: { end: "2041-03-04T12:01:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: PATCH /rooms/oak/bookings/1
    json: { end: "2041-03-04T10:00:00Z" }
    expect: { status: 422, json: { code: backwards } }
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 5 }
    expect: { status: 422, json: { code: too_small } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { people: 1, end: "~^2041-03-04T12:00:00" } }
  - request: PATCH /rooms/oak/bookings/1
    json: { end: "2041-03-04T11:00:00Z" }
    expect: { status: 200, json: { end: "~^2041-03-04T11:00:00" } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T11:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 5 } }
  - request: GET /bookings
    headers: { Authorization: Bearer example-desk }
    expect:
      status: 200
      json:
        bookings:
          - { room: oak, number: 1 }
          - { room: oak, number: 2 }
          - { room: oak, number: 3 }
          - { room: oak, number: 4 }
          - { room: elm, number: 1 }
          - { room: oak, number: 5 }
        count: 6
