- about: A shift starts as a draft for ten.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Sort tins
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
      expect:
        status: 201
        json: { title: Sort tins, id: $present, capacity: 10, status: draft, created_at: $present }
      save: { id: /id }
    - request: "GET /v1/shifts/${id}"
      expect:
        status: 200
        json: { title: Sort tins, site: North Hall }
- about: A missing site or too large a capacity is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Sort tins
        starts_at: "2031-10-04T09:00:00Z"
      expect:
        status: 422
        json:
          error: { code: validation_failed }
    - request: POST /v1/shifts
      json:
        title: Sort tins
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
        capacity: 51
      expect:
        status: 422
        json:
          error: { code: validation_failed }
- about: A shift is edited and then removed.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Sort tins
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v1/shifts/${id}"
      json: { capacity: 4 }
      expect:
        status: 200
        json: { capacity: 4, title: Sort tins }
    - request: "DELETE /v1/shifts/${id}"
      expect: { status: 204 }
    - request: "GET /v1/shifts/${id}"
      expect:
        status: 404
        json:
          error: { code: not_found }
- about: A shift must open before it closes.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Sort tins
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/shifts/${id}/close"
      expect:
        status: 409
        json:
          error: { code: conflict }
    - request: "POST /v1/shifts/${id}/open"
      expect:
        status: 200
        json: { status: open }
    - request: "POST /v1/shifts/${id}/close"
      expect:
        status: 200
        json: { status: closed }
- about: Nobody can sign up for a draft.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Sort tins
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/shifts/${id}/signups"
      json: { name: Volunteer One, email: v1@example.com }
      expect:
        status: 409
        json:
          error: { code: conflict }
- about: An email signs up once per shift.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Sort tins
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/shifts/${id}/open"
      expect:
        status: 200
        json: { status: open }
    - request: "POST /v1/shifts/${id}/signups"
      json: { name: Volunteer One, email: v1@example.com }
      expect:
        status: 201
        json: { name: Volunteer One, email: v1@example.com, id: $present, shift_id: $present }
    - request: "POST /v1/shifts/${id}/signups"
      json: { name: Volunteer One, email: v1@example.com }
      expect:
        status: 409
        json:
          error: { code: conflict }
    - request: "GET /v1/shifts/${id}/signups"
      expect:
        status: 200
        json:
          results:
            - { name: Volunteer One, email: v1@example.com }
          total: 1
- about: Shifts at a site are listed soonest first.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/shifts
      json:
        title: Later
        site: North Hall
        starts_at: "2031-10-09T09:00:00Z"
      expect: { status: 201 }
    - request: POST /v1/shifts
      json:
        title: Elsewhere
        site: Depot
        starts_at: "2031-10-04T09:00:00Z"
      expect: { status: 201 }
    - request: POST /v1/shifts
      json:
        title: Sooner
        site: North Hall
        starts_at: "2031-10-04T09:00:00Z"
      expect: { status: 201 }
    - request: GET /v1/shifts?site=North%20Hall
      expect:
        status: 200
        json:
          results:
            - { title: Sooner }
            - { title: Later }
          total: 2
- about: The token is required.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /v1/shifts
      headers: { Authorization: null }
      expect:
        status: 401
        json:
          error: { code: unauthenticated }
