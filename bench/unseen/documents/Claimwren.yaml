- about: A claim is created and read back.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json:
        { claimant_email: kit@example.com, description: Hotel, amount_cents: 12000, currency: GBP, category: travel }
      expect: { status: 201, json: { id: "~^clm_", description: Hotel } }
      save: { id: /id }
    - request: "GET /api/v1/claims/${id}"
      expect:
        {
          status: 200,
          json: { id: "${id}", claimant_email: kit@example.com, amount_cents: 12000, currency: GBP, category: travel },
        }
- about: A new claim is a draft with the default currency and category.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Stamps, amount_cents: 300 }
      expect: { status: 201, json: { status: draft, currency: EUR, category: other, created_at: "~^[0-9]{4}-" } }
- about: A zero amount and a missing description are refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Stamps, amount_cents: 0 }
      expect: { status: 422, json: { error: { code: validation_failed } } }
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, amount_cents: 300 }
      expect: { status: 422, json: { error: { code: validation_failed } } }
- about: A draft can be edited but a submitted claim cannot.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Lunch, amount_cents: 900 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/v1/claims/${id}"
      json: { amount_cents: 1100 }
      expect: { status: 200, json: { amount_cents: 1100, description: Lunch } }
    - request: "POST /api/v1/claims/${id}/submit"
      expect: { status: 200, json: { status: submitted, submitted_at: "~^[0-9]{4}-" } }
    - request: "PATCH /api/v1/claims/${id}"
      json: { amount_cents: 1500 }
      expect: { status: 409, json: { error: { code: invalid_state } } }
- about: A deleted draft is gone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Lunch, amount_cents: 900 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/v1/claims/${id}"
      expect: { status: 204 }
    - request: "GET /api/v1/claims/${id}"
      expect: { status: 404, json: { error: { code: not_found } } }
- about: A rejected claim keeps the reason and cannot be paid.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Taxi, amount_cents: 2400 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/v1/claims/${id}/submit"
      expect: { status: 200 }
    - request: "POST /api/v1/claims/${id}/reject"
      json: { reason: Claimed twice }
      expect: { status: 200, json: { status: rejected, rejection_reason: Claimed twice } }
    - request: "POST /api/v1/claims/${id}/pay"
      expect: { status: 409, json: { error: { code: invalid_state } } }
- about: The list filters by category and total counts beyond the page.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Lunch, amount_cents: 900, category: meals }
      expect: { status: 201 }
    - request: POST /api/v1/claims
      json: { claimant_email: kit@example.com, description: Taxi, amount_cents: 2400, category: travel }
      expect: { status: 201 }
    - request: GET /api/v1/claims?category=meals
      expect: { status: 200, json: { data: [{ description: Lunch }], total: 1 } }
    - request: GET /api/v1/claims?limit=1
      expect: { status: 200, json: { data: [{ id: $present }], total: 2 } }
- about: A request without a token is refused.
  steps:
    - request: GET /api/v1/claims
      expect: { status: 401, json: { error: { code: unauthorized } } }
