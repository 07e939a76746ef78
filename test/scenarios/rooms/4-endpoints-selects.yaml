about: Records that Selects leaves out do not exist for the endpoint, nor for its pages and total.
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
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T08:00:00Z", end: "2041-03-04T09:00:00Z" }
    expect: { status: 201, json: { number: 1 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { number: 2 } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 201, json: { number: 3 } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T11:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 4 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T12:00:00Z", end: "2041-03-04T13:00:00Z" }
    expect: { status: 201, json: { number: 5 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T13:00:00Z", end: "2041-03-04T14:00:00Z" }
    expect: { status: 201, json: { number: 6 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T14:00:00Z", end: "2041-03-04T15:00:00Z" }
    expect: { status: 201, json: { number: 7 } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T15:00:00Z", end: "2041-03-04T16:00:00Z" }
    expect: { status: 201, json: { number: 8 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T16:00:00Z", end: "2041-03-04T17:00:00Z" }
    expect: { status: 201, json: { number: 9 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T17:00:00Z", end: "2041-03-04T18:00:00Z" }
    expect: { status: 201, json: { number: 10 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T18:00:00Z", end: "2041-03-04T19:00:00Z" }
    expect: { status: 201, json: { number: 11 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T19:00:00Z", end: "2041-03-04T20:00:00Z" }
    expect: { status: 201, json: { number: 12 } }

  # Another member's booking does not exist. A manager reads and updates every one.
  - request: GET /rooms/oak/bookings/1
    expect: { status: 404 }
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 2 }
    expect: { status: 404 }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: cancelled }
    expect: { status: 404 }
  - request: GET /rooms/oak/bookings/1
    headers: { Authorization: Bearer example-second }
    expect: { status: 200, json: { member: second, people: 1, state: booked } }
  - request: GET /rooms/oak/bookings/1
    headers: { Authorization: Bearer example-desk }
    expect: { status: 200, json: { member: second } }
  - request: PATCH /rooms/oak/bookings/1
    headers: { Authorization: Bearer example-desk }
    json: { people: 3, member: desk }
    expect: { status: 200, json: { member: second, people: 3 } }

  # Pages, offsets and the total count only what is selected.
  - request: GET /bookings
    expect:
      status: 200
      json:
        bookings:
          - { number: 2 }
          - { number: 5 }
          - { number: 6 }
          - { number: 7 }
          - { number: 9 }
          - { number: 10 }
          - { number: 11 }
          - { number: 12 }
        count: 8
  - request: GET /bookings?limit=3
    expect: { status: 200, json: { bookings: [{ number: 2 }, { number: 5 }, { number: 6 }], count: 8 } }
  - request: GET /bookings?limit=3&offset=3
    expect: { status: 200, json: { bookings: [{ number: 7 }, { number: 9 }, { number: 10 }], count: 8 } }
  - request: GET /bookings?limit=3&offset=6
    expect: { status: 200, json: { bookings: [{ number: 11 }, { number: 12 }], count: 8 } }
  - request: GET /bookings?offset=0
    headers: { Authorization: Bearer example-second }
    expect: { status: 200, json: { bookings: [{ number: 1 }, { number: 3 }, { number: 4 }, { number: 8 }], count: 4 } }
  - request: GET /bookings?limit=2&offset=1
    headers: { Authorization: Bearer example-second }
    expect: { status: 200, json: { bookings: [{ number: 3 }, { number: 4 }], count: 4 } }
  - request: GET /bookings
    headers: { Authorization: Bearer example-desk }
    expect:
      status: 200
      json:
        bookings:
          - { number: 1 }
          - { number: 2 }
          - { number: 3 }
          - { number: 4 }
          - { number: 5 }
          - { number: 6 }
          - { number: 7 }
          - { number: 8 }
          - { number: 9 }
          - { number: 10 }
        count: 12
  - request: GET /bookings?offset=10&limit=50
    headers: { Authorization: Bearer example-desk }
    expect: { status: 200, json: { bookings: [{ number: 11 }, { number: 12 }], count: 12 } }

  # A bad position or size.
  - request: GET /bookings?offset=-1
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: GET /bookings?limit=0
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: GET /bookings?limit=51
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
