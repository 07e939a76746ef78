about: Of eight identical bookings sent at once, one is made; cancelling it frees the time.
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
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    times: 8
    expect: { status: [201, 409] }
    exactly_one: { status: 201 }
    some: { status: 409, json: { code: taken } }
    save: { winner: /id }
  - request: GET /bookings
    headers: { Authorization: Bearer example-desk }
    expect: { status: 200, json: { bookings: [{ id: "${winner}", number: 1, state: booked }], count: 1 } }
  - request: GET /rooms/oak
    expect: { status: 200, json: { booked: 1 } }

  # Cancelling frees the time, for one booking again.
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: cancelled }
    expect: { status: 200, json: { state: cancelled } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    times: 8
    expect: { status: [201, 409] }
    exactly_one: { status: 201 }
    some: { status: 409, json: { code: taken } }
  - request: GET /bookings
    headers: { Authorization: Bearer example-desk }
    expect:
      {
        status: 200,
        json:
          {
            bookings: [{ member: first, number: 1, state: cancelled }, { member: second, number: 2, state: booked }],
            count: 2,
          },
      }
  - request: GET /rooms/oak
    expect: { status: 200, json: { booked: 1 } }

  # The time stays taken after SIGKILL.
  - restart: true
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    times: 8
    expect: { status: 409, json: { code: taken } }
