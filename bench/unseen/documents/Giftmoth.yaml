- about: A card is registered with defaults and looked up.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: POST /v1/cards
      json: { serial: "700100000001", balance: 3000 }
      expect: { status: 201, json: { design: classic, status: inactive, created_at: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /v1/cards/${id}"
      expect: { status: 200, json: { id: "${id}", serial: "700100000001", balance: 3000 } }
- about: A short serial is refused.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: POST /v1/cards
      json: { serial: "7001", balance: 3000 }
      expect: { status: 422, json: { errors: [{ code: INVALID_FIELD }] } }
- about: A serial is registered only once.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: POST /v1/cards
      json: { serial: "700100000001", balance: 3000 }
      expect: { status: 201 }
    - request: POST /v1/cards
      json: { serial: "700100000001", balance: 1000 }
      expect: { status: 409, json: { errors: [{ code: SERIAL_EXISTS }] } }
- about: Only an active card can be blocked.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: POST /v1/cards
      json: { serial: "700100000001", balance: 3000 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/cards/${id}/block"
      expect: { status: 409, json: { errors: [{ code: WRONG_STATUS }] } }
    - request: "POST /v1/cards/${id}/activate"
      expect: { status: 200, json: { status: active } }
    - request: "POST /v1/cards/${id}/block"
      expect: { status: 200, json: { status: blocked } }
- about: Redeeming lowers the balance and cannot overdraw it.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: POST /v1/cards
      json: { serial: "700100000001", balance: 3000 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/cards/${id}/activate"
      expect: { status: 200 }
    - request: "POST /v1/cards/${id}/redeem"
      json: { amount: 1200 }
      expect: { status: 200, json: { balance: 1800 } }
    - request: "POST /v1/cards/${id}/redeem"
      json: { amount: 1801 }
      expect: { status: 422, json: { errors: [{ code: INSUFFICIENT_FUNDS }] } }
- about: The list filters by serial.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: POST /v1/cards
      json: { serial: "700100000001", balance: 3000 }
      expect: { status: 201 }
    - request: POST /v1/cards
      json: { serial: "700100000002", balance: 1000, design: winter }
      expect: { status: 201 }
    - request: GET /v1/cards?serial=700100000002
      expect: { status: 200, json: { cards: [{ balance: 1000, design: winter }] } }
- about: An unknown card is not found.
  headers: { X-Till-Key: test-key-1 }
  steps:
    - request: GET /v1/cards/gc_zzzzz
      expect: { status: 404, json: { errors: [{ code: CARD_NOT_FOUND }] } }
- about: A request without a till key is refused.
  steps:
    - request: GET /v1/cards
      expect: { status: 401, json: { errors: [{ code: NO_KEY }] } }
