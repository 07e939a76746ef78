- about: "A stay reads back with defaults."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 }
      expect:
        { status: 201, json: { id: $present, status: reserved, bunks: 1, dinner: false, created_at: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /stays/${id}"
      expect: { status: 200, json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 } }

- about: "Six nights are refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 6 }
      expect: { status: 422, json: { error: invalid } }

- about: "A stay can be replaced."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PUT /stays/${id}"
      json: { guest_name: Pim Oller, hut: saddle, arrives_on: "2031-09-11", nights: 1 }
      expect: { status: 200, json: { hut: saddle, nights: 1, status: reserved } }

- about: "A deleted stay is gone."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /stays/${id}"
      expect: { status: 204 }
    - request: "GET /stays/${id}"
      expect: { status: 404, json: { error: not_found } }

- about: "A guest checks in and out."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /stays/${id}/check_in"
      expect: { status: 200, json: { status: checked_in } }
    - request: "POST /stays/${id}/check_out"
      expect: { status: 200, json: { status: checked_out } }

- about: "A reserved stay cannot be checked out."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /stays/${id}/check_out"
      expect: { status: 409, json: { error: wrong_status } }

- about: "Stays filter by hut, soonest first."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /stays
      json: { guest_name: Pim Oller, hut: tarn, arrives_on: "2031-09-10", nights: 3 }
      expect: { status: 201 }
    - request: POST /stays
      json: { guest_name: Elsewhere, hut: corrie, arrives_on: "2031-09-01", nights: 1 }
      expect: { status: 201 }
    - request: POST /stays
      json: { guest_name: Early, hut: tarn, arrives_on: "2031-08-01", nights: 1 }
      expect: { status: 201 }
    - request: "GET /stays?hut=tarn"
      expect: { status: 200, json: [{ guest_name: Early }, { guest_name: Pim Oller }] }

- about: "A token is needed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /stays
      headers: { Authorization: null }
      expect: { status: 401, json: { error: unauthorized } }
