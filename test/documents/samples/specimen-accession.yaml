- about: A specimen is registered as routine and retrieved.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: water
      expect:
        status: 201
        json:
          barcode: "1234567890"
          material: water
          id: $present
          priority: routine
          state: registered
          registered_at: "~^[0-9]{4}-"
      save: { id: /id }
    - request: "GET /sap/1/specimens/${id}"
      expect:
        status: 200
        json:
          barcode: "1234567890"
          material: water
- about: A short barcode and a missing material are refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "12345"
        material: water
      expect:
        status: 422
        json: { status: 422, title: $present }
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
      expect:
        status: 422
        json: { status: 422, title: $present }
- about: Barcodes are unique.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: water
      expect: { status: 201 }
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: blood
      expect:
        status: 409
        json: { status: 409, title: $present }
- about: Amendment leaves other members unchanged.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: water
        volume_ml: 5
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /sap/1/specimens/${id}"
      json: { priority: urgent }
      expect:
        status: 200
        json:
          barcode: "1234567890"
          material: water
          priority: urgent
          volume_ml: 5
- about: A specimen passes through the permitted states.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: water
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /sap/1/specimens/${id}/state"
      json: { state: received }
      expect:
        status: 200
        json: { state: received }
    - request: "PUT /sap/1/specimens/${id}/state"
      json: { state: analysed }
      expect:
        status: 200
        json: { state: analysed }
    - request: "PUT /sap/1/specimens/${id}/state"
      json: { state: disposed }
      expect:
        status: 200
        json: { state: disposed }
- about: A registered specimen cannot go straight to analysed.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: water
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /sap/1/specimens/${id}/state"
      json: { state: analysed }
      expect:
        status: 409
        json: { status: 409, title: $present }
    - request: "GET /sap/1/specimens/${id}"
      expect:
        status: 200
        json: { state: registered }
- about: Enumeration filters and pages.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /sap/1/specimens
      json:
        barcode: "1234567890"
        material: water
      expect: { status: 201 }
    - request: POST /sap/1/specimens
      json:
        barcode: "2234567890"
        material: blood
      expect: { status: 201 }
    - request: POST /sap/1/specimens
      json:
        barcode: "3234567890"
        material: water
      expect: { status: 201 }
    - request: GET /sap/1/specimens?material=water&offset=1&limit=1
      expect:
        status: 200
        json:
          specimens:
            - barcode: "3234567890"
          total: 2
- about: A request without a credential is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /sap/1/specimens
      headers: { Authorization: null }
      expect:
        status: 401
        json: { status: 401, title: $present }
