- about: An artwork is added, not fragile by default, and opened again.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/artworks
      json: { title: Harbour at Dusk, accession_number: P-101 }
      expect: { status: 201, json: { fragile: false, created_at: $present } }
      save: { id: /id }
    - request: "GET /api/artworks/${id}"
      expect: { status: 200, json: { title: Harbour at Dusk, accession_number: P-101 } }
- about: Accession numbers are unique.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/artworks
      json: { title: Harbour, accession_number: P-101 }
      expect: { status: 201 }
    - request: POST /api/artworks
      json: { title: Orchard, accession_number: P-101 }
      expect: { status: 409, json: { code: duplicate } }
- about: One detail can be corrected alone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/artworks
      json: { title: Harbor, accession_number: P-101 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/artworks/${id}"
      json: { title: Harbour }
      expect: { status: 200, json: { title: Harbour, accession_number: P-101 } }
- about: A loan that ends before it starts is invalid.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/artworks
      json: { title: Harbour, accession_number: P-101 }
      expect: { status: 201 }
      save: { art: /id }
    - request: POST /api/loans
      json: { artwork_id: "${art}", borrower: East Gallery, start_date: "2031-06-01", end_date: "2031-05-01" }
      expect: { status: 422, json: { code: invalid } }
- about: A loan ships only after it is agreed.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/artworks
      json: { title: Harbour, accession_number: P-101 }
      expect: { status: 201 }
      save: { art: /id }
    - request: POST /api/loans
      json: { artwork_id: "${art}", borrower: East Gallery, start_date: "2031-06-01", end_date: "2031-09-01" }
      expect: { status: 201, json: { status: requested } }
      save: { id: /id }
    - request: "POST /api/loans/${id}/ship"
      expect: { status: 409, json: { code: not_allowed } }
    - request: "POST /api/loans/${id}/agree"
      expect: { status: 200, json: { status: agreed } }
    - request: "POST /api/loans/${id}/ship"
      expect: { status: 200, json: { status: on_loan } }
- about: The overview puts the soonest start first.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/artworks
      json: { title: Harbour, accession_number: P-101 }
      expect: { status: 201 }
      save: { art: /id }
    - request: POST /api/loans
      json: { artwork_id: "${art}", borrower: East Gallery, start_date: "2032-06-01", end_date: "2032-09-01" }
      expect: { status: 201 }
    - request: POST /api/loans
      json: { artwork_id: "${art}", borrower: West Gallery, start_date: "2031-01-01", end_date: "2031-03-01" }
      expect: { status: 201 }
    - request: GET /api/loans
      expect: { status: 200, json: { results: [{ borrower: West Gallery }, { borrower: East Gallery }] } }
- about: An unknown loan is not found.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/loans/99999
      expect: { status: 404, json: { code: not_found } }
- about: A request without a token is refused.
  steps:
    - request: GET /api/loans
      expect: { status: 401, json: { code: unauthenticated } }
