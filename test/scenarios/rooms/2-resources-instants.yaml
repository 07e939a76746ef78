about: Times are compared as instants, whatever their offsets from UTC.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 201 }

  # 10:00 to 12:00 in UTC.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T12:00:00+02:00", end: "2041-03-04T14:00:00+02:00" }
    expect: { status: 201, json: { number: 1 } }

  # These overlap it, though their text does not.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T06:30:00-05:00", end: "2041-03-04T07:30:00-05:00" }
    expect: { status: 409, json: { code: taken } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T17:29:00+05:30", end: "2041-03-04T18:00:00+05:30" }
    expect: { status: 409, json: { code: taken } }

  # These only touch it, though the text of the first overlaps.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T12:00:00Z", end: "2041-03-04T13:00:00Z" }
    expect: { status: 201, json: { number: 2 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T04:00:00-05:00", end: "2041-03-04T11:00:00+01:00" }
    expect: { status: 201, json: { number: 3 } }

  # 15:00 to 16:00 in UTC runs forwards; 20:00 to 19:00 does not, nor does one instant written twice.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T18:00:00+03:00", end: "2041-03-04T16:00:00Z" }
    expect: { status: 201, json: { number: 4 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T15:00:00-05:00", end: "2041-03-04T19:00:00Z" }
    expect: { status: 422, json: { code: backwards } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T20:00:00Z", end: "2041-03-04T21:00:00+01:00" }
    expect: { status: 422, json: { code: backwards } }

  # A filter compares instants too, and at least includes its bound.
  - request: GET /bookings?from=2041-03-04T12:00:00Z
    expect: { status: 200, json: { bookings: [{ number: 2 }, { number: 4 }], count: 2 } }
  - request: GET /bookings?from=2041-03-04T11:00:00%2B01:00
    expect: { status: 200, json: { bookings: [{ number: 1 }, { number: 2 }, { number: 4 }], count: 3 } }
  - request: GET /bookings?from=2041-03-04T10:00:01-05:00
    expect: { status: 200, json: { bookings: [], count: 0 } }

  # A time without an offset is no date-time.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-05T10:00:00", end: "2041-03-06T11:00:00Z" }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
