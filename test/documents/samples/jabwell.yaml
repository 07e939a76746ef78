- about: "A booking reads back with defaults and server-set fields."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" }
      expect: { status: 201, json: { id: $present, status: booked, dose_number: 1, created_at: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /api/v1/appointments/${id}"
      expect: { status: 200, json: { id: "${id}", patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" } }

- about: "An unknown vaccine and a fifth dose are refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: rabies, date: "2031-11-03" }
      expect: { status: 422, json: { error: { code: validation_failed } } }
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03", dose_number: 5 }
      expect: { status: 422, json: { error: { code: validation_failed } } }

- about: "An appointment can be moved to another date."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/v1/appointments/${id}"
      json: { date: "2031-11-10", notes: Left arm }
      expect: { status: 200, json: { date: "2031-11-10", notes: Left arm, vaccine: shingles } }

- about: "A deleted appointment is gone."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/v1/appointments/${id}"
      expect: { status: 204 }
    - request: "GET /api/v1/appointments/${id}"
      expect: { status: 404, json: { error: { code: not_found } } }

- about: "Check-in then administer stores the batch number."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/v1/appointments/${id}/check-in"
      expect: { status: 200, json: { status: arrived } }
    - request: "POST /api/v1/appointments/${id}/administer"
      json: { batch_number: SH-104 }
      expect: { status: 200, json: { status: given, batch_number: SH-104 } }

- about: "A vaccine cannot be given before check-in."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/v1/appointments/${id}/administer"
      json: { batch_number: SH-104 }
      expect: { status: 409, json: { error: { code: invalid_state } } }

- about: "The list filters by vaccine and pages oldest first."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/appointments
      json: { patient_name: First, vaccine: flu, date: "2031-11-03" }
      expect: { status: 201 }
    - request: POST /api/v1/appointments
      json: { patient_name: Odo Brack, vaccine: shingles, date: "2031-11-03" }
      expect: { status: 201 }
    - request: POST /api/v1/appointments
      json: { patient_name: Third, vaccine: flu, date: "2031-11-04" }
      expect: { status: 201 }
    - request: "GET /api/v1/appointments?vaccine=flu"
      expect: { status: 200, json: { total: 2, appointments: [{ patient_name: First }, { patient_name: Third }] } }
    - request: "GET /api/v1/appointments?limit=1&offset=1"
      expect: { status: 200, json: { total: 3, appointments: [{ patient_name: Odo Brack }] } }

- about: "A request without a token is refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/v1/appointments
      headers: { Authorization: null }
      expect: { status: 401, json: { error: { code: unauthorized } } }
