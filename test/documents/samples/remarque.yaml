- about: "A lodged appeal reads back with defaults."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 }
      expect:
        {
          status: 201,
          json: { id: $present, state: lodged, service: standard, final_mark: null, lodged_at: "~^[0-9]{4}-" },
        }
      save: { id: /id }
    - request: "GET /exams/appeals/${id}"
      expect: { status: 200, json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 } }

- about: "A mark above 100 and a short candidate number are refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 101 }
      expect: { status: 422, json: { status: 422 } }
    - request: POST /exams/appeals
      json: { candidate_number: "40", paper_code: HIST-2, original_mark: 50 }
      expect: { status: 422, json: { status: 422 } }

- about: "One appeal per candidate and paper."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 }
      expect: { status: 201 }
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 }
      expect: { status: 409, json: { status: 409 } }
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: MATH-1, original_mark: 40 }
      expect: { status: 201 }

- about: "Amendment leaves other members alone."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58, grounds: Page missed }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /exams/appeals/${id}"
      json: { service: priority }
      expect: { status: 200, json: { service: priority, grounds: Page missed } }

- about: "A lodged appeal can be withdrawn."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /exams/appeals/${id}"
      expect: { status: 204 }
    - request: "GET /exams/appeals/${id}"
      expect: { status: 404, json: { status: 404 } }

- about: "An appeal is decided only after acceptance."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /exams/appeals/${id}/decide"
      json: { final_mark: 63 }
      expect: { status: 409 }
    - request: "POST /exams/appeals/${id}/accept"
      expect: { status: 200, json: { state: under_review } }
    - request: "POST /exams/appeals/${id}/decide"
      json: { final_mark: 63 }
      expect: { status: 200, json: { state: decided, final_mark: 63 } }

- about: "Enumeration filters by paper."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /exams/appeals
      json: { candidate_number: "4021", paper_code: HIST-2, original_mark: 58 }
      expect: { status: 201 }
    - request: POST /exams/appeals
      json: { candidate_number: "4022", paper_code: MATH-1, original_mark: 40 }
      expect: { status: 201 }
    - request: "GET /exams/appeals?paper_code=MATH-1"
      expect: { status: 200, json: { items: [{ candidate_number: "4022" }] } }

- about: "A request lacking a token is refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /exams/appeals
      headers: { Authorization: null }
      expect: { status: 401, json: { status: 401 } }
