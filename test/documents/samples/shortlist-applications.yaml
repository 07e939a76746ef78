- about: An application is created with defaults and viewed.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect:
        status: 201
        json:
          full_name: Candidate One
          email: c1@example.com
          position: Designer
          id: $present
          source: website
          stage: applied
          applied_at: "~^[0-9]{4}-"
      save: { id: /id }
    - request: "GET /api/applications/${id}"
      expect:
        status: 200
        json: { full_name: Candidate One, email: c1@example.com, position: Designer }
- about: A missing name or unknown source is refused.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { email: c1@example.com, position: Designer }
      expect:
        status: 400
        json: { detail: $present }
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer, source: billboard }
      expect:
        status: 400
        json: { detail: $present }
- about: An email applies once per position.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect: { status: 201 }
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect:
        status: 409
        json: { detail: $present }
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Editor }
      expect: { status: 201 }
- about: An application is edited and then erased.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/applications/${id}"
      json: { years_experience: 5 }
      expect:
        status: 200
        json: { full_name: Candidate One, email: c1@example.com, position: Designer, years_experience: 5 }
    - request: "DELETE /api/applications/${id}"
      expect: { status: 204 }
    - request: "GET /api/applications/${id}"
      expect:
        status: 404
        json: { detail: $present }
- about: A candidate is interviewed and hired.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/applications/${id}/interview"
      expect:
        status: 200
        json: { stage: interviewing }
    - request: "POST /api/applications/${id}/hire"
      expect:
        status: 200
        json: { stage: hired }
- about: Nobody is hired without an interview.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/applications/${id}/hire"
      expect:
        status: 409
        json: { detail: $present }
    - request: "GET /api/applications/${id}"
      expect:
        status: 200
        json: { stage: applied }
- about: The list filters by stage.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c1@example.com, position: Designer }
      expect: { status: 201 }
    - request: POST /api/applications
      json: { full_name: Candidate One, email: c2@example.com, position: Designer }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/applications/${id}/decline"
      expect:
        status: 200
        json: { stage: declined }
    - request: GET /api/applications?stage=declined
      expect:
        status: 200
        json:
          count: 1
          results:
            - { email: c2@example.com }
- about: The key is required.
  headers: { Api-Key: test-key-1 }
  steps:
    - request: GET /api/applications
      headers: { Api-Key: null }
      expect:
        status: 401
        json: { detail: $present }
