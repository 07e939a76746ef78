about: A path without an id selects the caller's own profile, which put creates or replaces from a form.
contract_file: ../../../examples/rooms/contract.md
callers_file: ../../../examples/rooms/callers.yaml
command: serve
headers: { Authorization: Bearer example-first }
steps:
  - request: GET /me
    expect: { status: 404 }
  - request: PUT /me
    form: { display_name: "Zoë & Co + 1" }
    expect: { status: 200, json: { member: first, display_name: "Zoë & Co + 1" } }
  - request: GET /me
    expect: { status: 200, json: { member: first, display_name: "Zoë & Co + 1" } }

  # A second put replaces. Text that looks like a number stays text, and the owner and unknown fields are ignored.
  - request: PUT /me
    form: { display_name: "007", member: second, colour: red }
    expect: { status: 200, json: { member: first, display_name: "007", colour: $absent } }
  - request: GET /me
    headers: { Authorization: Bearer example-second }
    expect: { status: 404 }
  - request: GET /me
    headers: { Authorization: Bearer example-desk }
    expect: { status: 404 }

  # A form is checked like any body, and only this endpoint takes one.
  - request: PUT /me
    form: { colour: red }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: PUT /me
    form: { display_name: "" }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: PUT /me
    form: { display_name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx }
    expect: { status: [400, 422], headers: { Ninefold-Open: errors } }
  - request: PUT /me
    json: { display_name: Ada }
    expect: { status: 415 }
  - request: POST /tags
    headers: { Authorization: Bearer example-desk }
    form: { name: quiet }
    expect: { status: 415 }

  # Of eight first puts at once, one creates and the others replace.
  - request: PUT /me
    headers: { Authorization: Bearer example-second }
    form: { display_name: Grace }
    times: 8
    expect: { status: 200, json: { member: second, display_name: Grace } }
  - request: GET /me
    headers: { Authorization: Bearer example-second }
    expect: { status: 200, json: { member: second, display_name: Grace } }
  - request: GET /me
    expect: { status: 200, json: { member: first, display_name: "007", colour: $absent } }
