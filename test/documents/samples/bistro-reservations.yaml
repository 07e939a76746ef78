- about: A booking is stored with defaults.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect:
        status: 201
        json:
          guestName: Guest One
          email: one@example.com
          partySize: 2
          date: "2031-06-01"
          id: $present
          seating: indoor
          status: booked
      save: { id: /id }
    - request: "GET /reservations/${id}"
      expect:
        status: 200
        json:
          guestName: Guest One
          email: one@example.com
          partySize: 2
          date: "2031-06-01"
- about: A party of 13 and a bad email are refused.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 13
        date: "2031-06-01"
      expect:
        status: 400
        json:
          error: { status: 400, message: $present }
    - request: POST /reservations
      json:
        guestName: Guest One
        email: nope
        partySize: 2
        date: "2031-06-01"
      expect:
        status: 400
        json:
          error: { status: 400, message: $present }
- about: A patch changes one field and is validated.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /reservations/${id}"
      json: { partySize: 6 }
      expect:
        status: 200
        json: { partySize: 6, guestName: Guest One }
    - request: "PATCH /reservations/${id}"
      json: { partySize: 0 }
      expect:
        status: 400
        json:
          error: { status: 400, message: $present }
- about: A deleted booking is gone.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /reservations/${id}"
      expect: { status: 204 }
    - request: "GET /reservations/${id}"
      expect:
        status: 404
        json:
          error: { status: 404, message: $present }
- about: A party is seated and finishes.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /reservations/${id}/seat"
      expect:
        status: 200
        json: { status: seated }
    - request: "POST /reservations/${id}/finish"
      expect:
        status: 200
        json: { status: finished }
- about: A seated party cannot cancel.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /reservations/${id}/seat"
      expect:
        status: 200
        json: { status: seated }
    - request: "POST /reservations/${id}/cancel"
      expect:
        status: 409
        json:
          error: { status: 409, message: $present }
- about: The list filters by date.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /reservations
      json:
        guestName: Guest One
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect: { status: 201 }
    - request: POST /reservations
      json:
        guestName: Guest Two
        email: one@example.com
        partySize: 2
        date: "2031-06-02"
      expect: { status: 201 }
    - request: POST /reservations
      json:
        guestName: Guest Three
        email: one@example.com
        partySize: 2
        date: "2031-06-01"
      expect: { status: 201 }
    - request: GET /reservations?date=2031-06-01
      expect:
        status: 200
        json:
          - { guestName: Guest One }
          - { guestName: Guest Three }
- about: The key is required.
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: GET /reservations
      headers: { X-API-Key: null }
      expect:
        status: 401
        json:
          error: { status: 401, message: $present }
