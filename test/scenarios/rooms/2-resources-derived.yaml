about: A derived field is worked out from other records whenever it is read, and never taken from a client.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 6, booked: 9 }
    expect: { status: 201, json: { id: oak, seats: 6, retired: false, booked: 0 } }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: elm, seats: 2 }
    expect: { status: 201 }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z", spare_seats: 99 }
    expect: { status: 201, json: { member: first, people: 1, spare_seats: 5 } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z", people: 6 }
    expect: { status: 201, json: { member: second, people: 6, spare_seats: 0 } }
  - request: POST /rooms/elm/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { spare_seats: 1 } }

  # A room counts everyone's bookings of it, though the room itself was never written again.
  - request: GET /rooms/oak
    expect: { status: 200, json: { booked: 2 } }
  - request: GET /rooms
    headers: { Authorization: Bearer example-second }
    expect: { status: 200, json: [{ id: oak, booked: 2 }, { id: elm, booked: 1 }] }
  - request: PATCH /rooms/oak/bookings/2
    headers: { Authorization: Bearer example-second }
    json: { state: cancelled }
    expect: { status: 200, json: { state: cancelled } }
  - request: GET /rooms/oak
    expect: { status: 200, json: { booked: 1 } }
  - request: GET /rooms/elm
    expect: { status: 200, json: { booked: 1 } }

  # Spare seats follow the booking, in every reply.
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 4, spare_seats: 5 }
    expect: { status: 200, json: { people: 4, spare_seats: 2 } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { spare_seats: 2 } }
  - request: GET /bookings
    expect: { status: 200, json: { bookings: [{ room: oak, spare_seats: 2 }, { room: elm, spare_seats: 1 }] } }
