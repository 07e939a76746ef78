about: An update merges a map key by key, as RFC 7396 says.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 201 }
  - request: POST /tags
    headers: { Authorization: Bearer example-desk }
    json: { name: quiet }
    expect: { status: 201, json: { name: quiet } }
  - request: POST /tags
    headers: { Authorization: Bearer example-desk }
    json: { name: video }
    expect: { status: 201, json: { name: video } }
  - request: POST /rooms/oak/bookings
    json:
      { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z", tags: [quiet], labels: { team: sales, floor: "2" } }
    expect: { status: 201, json: { labels: { team: sales, floor: "2" } } }

  # Keys are added, changed and removed one by one. A list is replaced whole.
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: { floor: "3", lunch: soup }, tags: [video] }
    expect: { status: 200, json: { labels: { team: sales, floor: "3", lunch: soup }, tags: [video] } }
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: { team: null, never: null } }
    expect: { status: 200, json: { labels: { team: $absent, never: $absent, floor: "3", lunch: soup } } }
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: {} }
    expect: { status: 200, json: { labels: { floor: "3", lunch: soup } } }

  # Values must be text.
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: { lunch: salad, floor: 4 } }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: [soup] }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z", labels: { floor: 4 } }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { labels: { team: $absent, floor: "3", lunch: soup }, tags: [video] } }

  # Null clears the whole map, and the next merge starts from nothing.
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: null }
    expect: { status: 200, json: { labels: $absent, tags: [video] } }
  - request: PATCH /rooms/oak/bookings/1
    json: { labels: { team: legal, floor: null } }
    expect: { status: 200, json: { labels: { team: legal, floor: $absent, lunch: $absent } } }
