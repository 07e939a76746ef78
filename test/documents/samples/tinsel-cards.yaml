- about: A new card is inactive with its full balance.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 2500 }
      expect:
        status: 201
        json:
          {
            code: SPRING-0001,
            amount: 2500,
            id: $present,
            object: gift_card,
            balance: 2500,
            currency: usd,
            state: inactive,
            created: $present,
          }
      save: { id: /id }
    - request: "GET /v1/gift_cards/${id}"
      expect:
        status: 200
        json:
          code: SPRING-0001
          amount: 2500
          id: "${id}"
- about: The amount must be in range.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 499 }
      expect:
        status: 422
        json:
          error: { type: invalid_request }
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 50001 }
      expect:
        status: 422
        json:
          error: { type: invalid_request }
- about: Two cards cannot share a code.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 2500 }
      expect: { status: 201 }
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 1000 }
      expect:
        status: 409
        json:
          error: { type: duplicate_code }
- about: The note can be changed.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 2500 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v1/gift_cards/${id}"
      json: { note: Enjoy }
      expect:
        status: 200
        json: { note: Enjoy, amount: 2500 }
    - request: "GET /v1/gift_cards/${id}"
      expect:
        status: 200
        json: { note: Enjoy }
- about: A card is activated, voided, and then cannot be activated.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/gift_cards
      json: { code: SPRING-0001, amount: 2500 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/gift_cards/${id}/activate"
      expect:
        status: 200
        json: { state: active }
    - request: "POST /v1/gift_cards/${id}/void"
      expect:
        status: 200
        json: { state: void }
    - request: "POST /v1/gift_cards/${id}/activate"
      expect:
        status: 409
        json:
          error: { type: invalid_state }
- about: An unknown card is a 404.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /v1/gift_cards/gc_000000
      expect:
        status: 404
        json:
          error: { type: resource_missing }
- about: Cards are paged newest first.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/gift_cards
      json: { code: CARD-A, amount: 2500 }
      expect: { status: 201 }
    - request: POST /v1/gift_cards
      json: { code: CARD-B, amount: 2500 }
      expect: { status: 201 }
      save: { id: /id }
    - request: POST /v1/gift_cards
      json: { code: CARD-C, amount: 2500 }
      expect: { status: 201 }
    - request: GET /v1/gift_cards?limit=2
      expect:
        status: 200
        json:
          data:
            - { code: CARD-C }
            - { code: CARD-B }
          has_more: true
    - request: "GET /v1/gift_cards?limit=2&starting_after=${id}"
      expect:
        status: 200
        json:
          data:
            - { code: CARD-A }
          has_more: false
- about: The key is required.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /v1/gift_cards
      headers: { Authorization: null }
      expect:
        status: 401
        json:
          error: { type: authentication_error }
