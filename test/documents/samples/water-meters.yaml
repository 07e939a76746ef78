- about: A meter is entered as installed, size 15.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "1 Test Lane"
      expect:
        status: 201
        json:
          serial: W-10001
          address: "1 Test Lane"
          id: $present
          size_mm: 15
          status: installed
      save: { id: /id }
    - request: "GET /mr/meters/${id}"
      expect:
        status: 200
        json:
          serial: W-10001
          address: "1 Test Lane"
- about: An odd size or missing address is refused.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "1 Test Lane"
        size_mm: 18
      expect:
        status: 400
        json: { fault: BAD_DATA }
    - request: POST /mr/meters
      json: { serial: W-10001 }
      expect:
        status: 400
        json: { fault: BAD_DATA }
- about: Serials are unique.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "1 Test Lane"
      expect: { status: 201 }
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "2 Test Lane"
      expect:
        status: 409
        json: { fault: DUPLICATE }
- about: The address can be corrected.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "1 Test Lane"
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /mr/meters/${id}"
      json:
        address: "9 Test Lane"
      expect:
        status: 200
        json:
          address: "9 Test Lane"
          serial: W-10001
- about: A suspended meter can be removed but not then restored.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "1 Test Lane"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /mr/meters/${id}/suspend"
      expect:
        status: 200
        json: { status: suspended }
    - request: "POST /mr/meters/${id}/remove"
      expect:
        status: 200
        json: { status: removed }
    - request: "POST /mr/meters/${id}/restore"
      expect:
        status: 409
        json: { fault: BAD_STATUS }
- about: An unknown meter is not found.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: GET /mr/meters/9999
      expect:
        status: 404
        json: { fault: NOT_FOUND }
- about: Readings are listed latest date first.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: POST /mr/meters
      json:
        serial: W-10001
        address: "1 Test Lane"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /mr/meters/${id}/readings"
      json:
        value: 200
        read_on: "2024-02-01"
      expect:
        status: 201
        json:
          value: 200
          read_on: "2024-02-01"
          estimated: false
    - request: "POST /mr/meters/${id}/readings"
      json:
        value: 300
        read_on: "2024-03-01"
      expect:
        status: 201
        json:
          value: 300
          read_on: "2024-03-01"
          estimated: false
    - request: "POST /mr/meters/${id}/readings"
      json:
        value: 100
        read_on: "2024-01-01"
      expect:
        status: 201
        json:
          value: 100
          read_on: "2024-01-01"
          estimated: false
    - request: "GET /mr/meters/${id}/readings"
      expect:
        status: 200
        json:
          readings:
            - { value: 300 }
            - { value: 200 }
            - { value: 100 }
- about: The key is required.
  headers: { X-Access-Key: test-key-1 }
  steps:
    - request: GET /mr/meters
      headers: { X-Access-Key: null }
      expect:
        status: 401
        json: { fault: NO_KEY }
