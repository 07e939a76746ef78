about: Sets on an endpoint retires a room, and the guard on create then refuses bookings of it.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4, retired: true }
    expect: { status: 201, json: { retired: false } }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: elm, seats: 4 }
    expect: { status: 201 }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { number: 1 } }

  # The endpoint is an update with Sets, so the room stays, and its bookings do not hold it back.
  - request: DELETE /rooms/oak
    expect: { status: 403 }
  - request: GET /rooms/oak
    expect: { status: 200, json: { retired: false } }
  - request: DELETE /rooms/oak
    headers: { Authorization: Bearer example-desk }
    expect: { status: 204, text: "" }
  - request: GET /rooms/oak
    expect: { status: 200, json: { id: oak, seats: 4, retired: true, booked: 1 } }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 409 }

  # Selects hides it from that endpoint and, unless the parameter says otherwise, from the list.
  - request: DELETE /rooms/oak
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }
  - request: GET /rooms
    expect: { status: 200, json: [{ id: elm }] }
  - request: GET /rooms?retired=false
    expect: { status: 200, json: [{ id: elm }] }
  - request: GET /rooms?retired=true
    expect: { status: 200, json: [{ id: oak, retired: true }, { id: elm, retired: false }] }

  # The guard on create reads the room of the proposed booking, and binds no update.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 409, json: { code: room_retired } }
  - request: POST /rooms/ash/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 404 }
  - request: POST /rooms/elm/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 201, json: { number: 1 } }
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 2 }
    expect: { status: 200, json: { people: 2, state: booked } }
  - request: GET /bookings
    expect: { status: 200, json: { bookings: [{ room: oak, number: 1 }, { room: elm, number: 1 }], count: 2 } }
