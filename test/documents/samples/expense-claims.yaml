- about: A claim is raised with defaults and fetched.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 42.5, category: MEALS }
      expect:
        status: 201
        json:
          employeeNumber: E2001
          description: Team lunch
          amount: 42.5
          category: MEALS
          claimId: $present
          currency: GBP
          status: DRAFT
          rejectionReason: null
          createdOn: "~^[0-9]{4}-"
      save: { id: /claimId }
    - request: "GET /claims-svc/v2/claims/${id}"
      expect:
        status: 200
        json:
          employeeNumber: E2001
          description: Team lunch
          amount: 42.5
          category: MEALS
          claimId: "${id}"
- about: A zero amount and an unknown category are refused.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 0, category: MEALS }
      expect:
        status: 400
        json: { errorCode: EXP-400 }
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 42.5, category: GIFTS }
      expect:
        status: 400
        json: { errorCode: EXP-400 }
- about: A draft can be amended but a submitted claim cannot.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 42.5, category: MEALS }
      expect: { status: 201 }
      save: { id: /claimId }
    - request: "PATCH /claims-svc/v2/claims/${id}"
      json: { amount: 50 }
      expect:
        status: 200
        json: { amount: 50, description: Team lunch }
    - request: "POST /claims-svc/v2/claims/${id}/submit"
      expect:
        status: 200
        json: { status: SUBMITTED }
    - request: "PATCH /claims-svc/v2/claims/${id}"
      json: { amount: 60 }
      expect:
        status: 409
        json: { errorCode: EXP-409 }
- about: A discarded draft is gone.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 42.5, category: MEALS }
      expect: { status: 201 }
      save: { id: /claimId }
    - request: "DELETE /claims-svc/v2/claims/${id}"
      expect: { status: 204 }
    - request: "GET /claims-svc/v2/claims/${id}"
      expect:
        status: 404
        json: { errorCode: EXP-404 }
- about: Rejecting records the reason.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 42.5, category: MEALS }
      expect: { status: 201 }
      save: { id: /claimId }
    - request: "POST /claims-svc/v2/claims/${id}/submit"
      expect:
        status: 200
        json: { status: SUBMITTED }
    - request: "POST /claims-svc/v2/claims/${id}/reject"
      json: { reason: No receipt }
      expect:
        status: 200
        json: { status: REJECTED, rejectionReason: No receipt }
- about: A draft cannot be approved.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Team lunch, amount: 42.5, category: MEALS }
      expect: { status: 201 }
      save: { id: /claimId }
    - request: "POST /claims-svc/v2/claims/${id}/approve"
      expect:
        status: 409
        json: { errorCode: EXP-409 }
    - request: "GET /claims-svc/v2/claims/${id}"
      expect:
        status: 200
        json: { status: DRAFT }
- about: Search pages are zero based.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: First, amount: 42.5, category: MEALS }
      expect: { status: 201 }
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Second, amount: 42.5, category: MEALS }
      expect: { status: 201 }
    - request: POST /claims-svc/v2/claims
      json: { employeeNumber: E2001, description: Third, amount: 42.5, category: MEALS }
      expect: { status: 201 }
    - request: GET /claims-svc/v2/claims?page=1&size=2
      expect:
        status: 200
        json:
          content:
            - { description: Third }
          page: 1
          size: 2
          totalElements: 3
- about: The API key is required.
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: GET /claims-svc/v2/claims
      headers: { X-Api-Key: null }
      expect:
        status: 401
        json: { errorCode: EXP-401 }
