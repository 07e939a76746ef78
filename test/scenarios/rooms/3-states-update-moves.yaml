about: An update that sends the stated state makes the move, and any other change of state is refused.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 201 }

  # The state sent to create is ignored.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z", state: cancelled }
    expect: { status: 201, json: { number: 1, state: booked } }
    save: { record: "" }

  # An update without a change of state is no move.
  - request: PATCH /rooms/oak/bookings/1
    json: "${record}"
    expect: { status: 200, json: { state: booked } }
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 2 }
    expect: { status: 200, json: { state: booked, people: 2 } }

  # The move and the other fields of the update are made together, or not at all.
  - request: PATCH /rooms/oak/bookings/1
    json: { state: cancelled, people: 5 }
    expect: { status: 422, json: { code: too_small } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { state: booked, people: 2 } }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: cancelled, people: 3 }
    expect: { status: 200, json: { state: cancelled, people: 3 } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { state: cancelled, people: 3 } }

  # No row leads back, though the time is free.
  - request: PATCH /rooms/oak/bookings/1
    json: { state: booked, people: 4 }
    expect: { status: 409, json: { code: illegal_move } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { state: cancelled, people: 3 } }
  - request: GET /rooms/oak
    expect: { status: 200, json: { booked: 0 } }

  # A cancelled booking can still be updated, and may overlap.
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { number: 2 } }
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 4 }
    expect: { status: 200, json: { state: cancelled, people: 4 } }
