- about: A booking is made and viewed.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /waste/bookings
      json:
        {
          address: 1 Test Close,
          postcode: ZZ1 1AA,
          collection_date: "2031-03-04",
          item_count: 3,
          crew_notes: Side gate,
        }
      expect: { status: 201 }
      save: { ref: /booking_ref }
    - request: "GET /waste/bookings/${ref}"
      expect:
        {
          status: 200,
          json:
            {
              booking_ref: "${ref}",
              address: 1 Test Close,
              collection_date: "2031-03-04",
              item_count: 3,
              crew_notes: Side gate,
            },
        }
- about: The system adds a reference, a status and the default.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /waste/bookings
      json: { address: 1 Test Close, postcode: ZZ1 1AA, collection_date: "2031-03-04", item_count: 1 }
      expect:
        { status: 201, json: { booking_ref: "~^BW[0-9]{6}$", status: BOOKED, assisted: false, logged_at: $present } }
- about: Six items are refused.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /waste/bookings
      json: { address: 1 Test Close, postcode: ZZ1 1AA, collection_date: "2031-03-04", item_count: 6 }
      expect: { status: 400, json: { reason: BAD_DATA } }
- about: A booking can be altered until it is collected.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /waste/bookings
      json: { address: 1 Test Close, postcode: ZZ1 1AA, collection_date: "2031-03-04", item_count: 1 }
      expect: { status: 201 }
      save: { ref: /booking_ref }
    - request: "PATCH /waste/bookings/${ref}"
      json: { item_count: 2 }
      expect: { status: 200, json: { item_count: 2, postcode: ZZ1 1AA } }
    - request: "POST /waste/bookings/${ref}/collected"
      expect: { status: 200, json: { status: COLLECTED } }
    - request: "PATCH /waste/bookings/${ref}"
      json: { item_count: 3 }
      expect: { status: 409, json: { reason: TOO_LATE } }
- about: A cancelled booking can still be viewed but not marked missed.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /waste/bookings
      json: { address: 1 Test Close, postcode: ZZ1 1AA, collection_date: "2031-03-04", item_count: 1 }
      expect: { status: 201 }
      save: { ref: /booking_ref }
    - request: "DELETE /waste/bookings/${ref}"
      expect: { status: 200, json: { status: CANCELLED } }
    - request: "GET /waste/bookings/${ref}"
      expect: { status: 200, json: { status: CANCELLED } }
    - request: "POST /waste/bookings/${ref}/missed"
      expect: { status: 409, json: { reason: TOO_LATE } }
- about: The list is restricted by date.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /waste/bookings
      json: { address: 1 Test Close, postcode: ZZ1 1AA, collection_date: "2031-03-04", item_count: 1 }
      expect: { status: 201 }
    - request: POST /waste/bookings
      json: { address: 2 Test Close, postcode: ZZ1 1AB, collection_date: "2031-03-05", item_count: 1 }
      expect: { status: 201 }
    - request: GET /waste/bookings?collection_date=2031-03-05
      expect: { status: 200, json: { bookings: [{ address: 2 Test Close }], found: 1 } }
- about: An unknown reference is not on file.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: GET /waste/bookings/BW999999
      expect: { status: 404, json: { reason: NOT_ON_FILE } }
- about: A request without the access key is refused.
  steps:
    - request: GET /waste/bookings
      expect: { status: 401, json: { reason: NO_ACCESS } }
