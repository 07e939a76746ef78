- about: "A specimen reads back with defaults."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect:
        {
          status: 201,
          json:
            {
              id: $present,
              status: collected,
              urgent: false,
              volumeMl: null,
              receivedAt: null,
              createdAt: "~^[0-9]{4}-",
            },
        }
      save: { id: /id }
    - request: "GET /lab/specimens/${id}"
      expect: { status: 200, json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] } }

- about: "An unknown kind and an empty test list are refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: hair, tests: [FBC] }
      expect: { status: 422, json: { code: INVALID_BODY } }
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [] }
      expect: { status: 422, json: { code: INVALID_BODY } }

- about: "Barcodes are unique."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect: { status: 201 }
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect: { status: 409, json: { code: BARCODE_EXISTS } }

- about: "A specimen is updated and then deleted."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /lab/specimens/${id}"
      json: { urgent: true }
      expect: { status: 200, json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP], urgent: true } }
    - request: "DELETE /lab/specimens/${id}"
      expect: { status: 204 }
    - request: "GET /lab/specimens/${id}"
      expect: { status: 404, json: { code: NOT_FOUND } }

- about: "Receiving stamps the time and allows analysis."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /lab/specimens/${id}/status"
      json: { status: received }
      expect: { status: 200, json: { status: received, receivedAt: $present } }
    - request: "PUT /lab/specimens/${id}/status"
      json: { status: analysed }
      expect: { status: 200, json: { status: analysed } }

- about: "A collected specimen cannot jump to analysed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /lab/specimens/${id}/status"
      json: { status: analysed }
      expect: { status: 409, json: { code: BAD_TRANSITION } }

- about: "The list filters by urgency."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /lab/specimens
      json: { barcode: VT00000001, kind: blood, tests: [FBC, CRP] }
      expect: { status: 201 }
    - request: POST /lab/specimens
      json: { barcode: VT00000002, kind: swab, tests: [MCS], urgent: true }
      expect: { status: 201 }
    - request: "GET /lab/specimens?urgent=true"
      expect: { status: 200, json: { total: 1, items: [{ barcode: VT00000002 }] } }

- about: "A token is needed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /lab/specimens
      headers: { Authorization: null }
      expect: { status: 401, json: { code: UNAUTHORIZED } }
