about: An event is raised only if its condition holds, and the stream sends it only to callers whom Selects lets read the booking.
contract_file: rooms-with-hooks.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
args: [--allow-private-webhooks]
headers: { Authorization: Bearer example-first }
steps:
  - request: POST /hooks
    headers: { Authorization: Bearer example-desk }
    json: { url: "${receiver}/hook" }
    expect: { status: 201 }
  - request: POST /rooms
    headers: { Authorization: Bearer example-desk }
    json: { id: oak, seats: 4 }
    expect: { status: 201 }

  # A delivery tells each member the id of their first event.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z" }
    expect: { status: 201, json: { number: 1 } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z" }
    expect: { status: 201, json: { number: 2 } }
  - delivery: { json: { type: booking.made, room: oak, number: 1 } }
    save: { first: "header:webhook-id" }
  - delivery: { json: { type: booking.made, room: oak, number: 2 } }
    save: { second: "header:webhook-id" }

  # Only the update that changes the state raises an event.
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 2 }
    expect: { status: 200 }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: booked }
    expect: { status: 200 }
  - request: PATCH /rooms/oak/bookings/1
    json: { state: cancelled }
    expect: { status: 200, json: { state: cancelled } }
  - request: PATCH /rooms/oak/bookings/1
    json: { people: 3 }
    expect: { status: 200 }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T11:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 3 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T12:00:00Z", end: "2041-03-04T13:00:00Z" }
    expect: { status: 201, json: { number: 4 } }
  - request: PATCH /rooms/oak/bookings/2
    headers: { Authorization: Bearer example-desk }
    json: { state: cancelled }
    expect: { status: 200, json: { state: cancelled } }

  # A member gets the events of their own bookings, whoever caused them, and a manager gets all.
  - request: GET /events
    headers: { Accept: text/event-stream, Last-Event-ID: "${first}" }
    listen_ms: 1500
    expect:
      status: 200
      json:
        - { event: booking.cancelled, data: { type: booking.cancelled, room: oak, number: 1 } }
        - { event: booking.made, data: { type: booking.made, room: oak, number: 4 } }
  - request: GET /events
    headers: { Authorization: Bearer example-second, Accept: text/event-stream, Last-Event-ID: "${second}" }
    listen_ms: 1500
    expect:
      status: 200
      json:
        - { event: booking.made, data: { type: booking.made, room: oak, number: 3 } }
        - { event: booking.cancelled, data: { type: booking.cancelled, room: oak, number: 2 } }
  - request: GET /events
    headers: { Authorization: Bearer example-desk, Accept: text/event-stream, Last-Event-ID: "${first}" }
    listen_ms: 1500
    expect:
      status: 200
      json:
        - { event: booking.made, data: { type: booking.made, room: oak, number: 2 } }
        - { event: booking.cancelled, data: { type: booking.cancelled, room: oak, number: 1 } }
        - { event: booking.made, data: { type: booking.made, room: oak, number: 3 } }
        - { event: booking.made, data: { type: booking.made, room: oak, number: 4 } }
        - { event: booking.cancelled, data: { type: booking.cancelled, room: oak, number: 2 } }

  # Without Last-Event-ID the stream starts now.
  - request: GET /events
    headers: { Authorization: Bearer example-desk, Accept: text/event-stream }
    listen_ms: 1500
    expect: { status: 200, json: [] }
