about: A list of references is checked item by item and searched with has, and a deleted tag is detached.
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
    json: { name: quieter }
    expect: { status: 201, json: { name: quieter } }
  - request: POST /tags
    headers: { Authorization: Bearer example-desk }
    json: { name: video }
    expect: { status: 201, json: { name: video } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T09:00:00Z", end: "2041-03-04T10:00:00Z", tags: [quiet, video] }
    expect: { status: 201, json: { tags: [quiet, video] } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T10:00:00Z", end: "2041-03-04T11:00:00Z", tags: [quieter] }
    expect: { status: 201, json: { number: 2 } }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T11:00:00Z", end: "2041-03-04T12:00:00Z" }
    expect: { status: 201, json: { number: 3, tags: $absent } }
  - request: POST /rooms/oak/bookings
    headers: { Authorization: Bearer example-second }
    json: { start: "2041-03-04T12:00:00Z", end: "2041-03-04T13:00:00Z", tags: [video, quiet, quieter] }
    expect: { status: 201, json: { number: 4 } }

  # Each item must name a tag.
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T13:00:00Z", end: "2041-03-04T14:00:00Z", tags: [quiet, loud] }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: PATCH /rooms/oak/bookings/2
    json: { tags: [loud] }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }

  # has matches a whole item, anywhere in the list. The value needs only its type.
  - request: GET /bookings?tag=quiet
    headers: { Authorization: Bearer example-desk }
    expect: { status: 200, json: { bookings: [{ number: 1 }, { number: 4 }], count: 2 } }
  - request: GET /bookings?tag=quieter
    headers: { Authorization: Bearer example-desk }
    expect: { status: 200, json: { bookings: [{ number: 2 }, { number: 4 }], count: 2 } }
  - request: GET /bookings?tag=video
    expect: { status: 200, json: { bookings: [{ number: 1 }], count: 1 } }
  - request: GET /bookings?tag=loud
    expect: { status: 200, json: { bookings: [], count: 0 } }

  # Deleting a tag takes it off everyone's bookings, which stay.
  - request: DELETE /tags/quiet
    headers: { Authorization: Bearer example-desk }
    expect: { status: 204, text: "" }
  - request: DELETE /tags/quiet
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }
  - request: GET /bookings
    headers: { Authorization: Bearer example-desk }
    expect:
      {
        status: 200,
        json:
          {
            bookings: [{ tags: [video] }, { tags: [quieter] }, { tags: $absent }, { tags: [video, quieter] }],
            count: 4,
          },
      }
  - request: POST /rooms/oak/bookings
    json: { start: "2041-03-04T13:00:00Z", end: "2041-03-04T14:00:00Z", tags: [quiet] }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }

  # A new tag of that name is on no booking.
  - request: POST /tags
    headers: { Authorization: Bearer example-desk }
    json: { name: quiet }
    expect: { status: 201, json: { name: quiet } }
  - request: GET /bookings?tag=quiet
    headers: { Authorization: Bearer example-desk }
    expect: { status: 200, json: { bookings: [], count: 0 } }
  - request: GET /rooms/oak/bookings/1
    expect: { status: 200, json: { tags: [video] } }
