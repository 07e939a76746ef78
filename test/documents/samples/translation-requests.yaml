- about: A translation is queued with defaults.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: Good morning, targetLocale: de }
      expect:
        status: 201
        json:
          sourceText: Good morning
          targetLocale: de
          id: $present
          rush: false
          tags: []
          status: queued
          translatedText: null
          createdAt: "~^[0-9]{4}-"
      save: { id: /id }
    - request: "GET /api/v1/translations/${id}"
      expect:
        status: 200
        json:
          sourceText: Good morning
          targetLocale: de
          id: "${id}"
- about: An unknown locale or missing text is refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: Good morning, targetLocale: xx }
      expect:
        status: 400
        json: { code: VALIDATION_ERROR }
    - request: POST /api/v1/translations
      json: { targetLocale: de }
      expect:
        status: 400
        json: { code: VALIDATION_ERROR }
- about: A patch changes only what is sent.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: Good morning, targetLocale: de }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/v1/translations/${id}"
      json:
        rush: true
        tags: [web]
      expect:
        status: 200
        json:
          sourceText: Good morning
          targetLocale: de
          rush: true
          tags: [web]
- about: A deleted translation is gone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: Good morning, targetLocale: de }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/v1/translations/${id}"
      expect: { status: 204 }
    - request: "GET /api/v1/translations/${id}"
      expect:
        status: 404
        json: { code: NOT_FOUND }
- about: Delivery stores the text.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: Good morning, targetLocale: de }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/v1/translations/${id}/start"
      expect:
        status: 200
        json: { status: in_progress }
    - request: "POST /api/v1/translations/${id}/deliver"
      json: { translatedText: Guten Morgen }
      expect:
        status: 200
        json: { status: delivered, translatedText: Guten Morgen }
    - request: "GET /api/v1/translations/${id}"
      expect:
        status: 200
        json: { translatedText: Guten Morgen }
- about: Work in progress cannot be withdrawn.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: Good morning, targetLocale: de }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/v1/translations/${id}/start"
      expect:
        status: 200
        json: { status: in_progress }
    - request: "POST /api/v1/translations/${id}/withdraw"
      expect:
        status: 409
        json: { code: ILLEGAL_TRANSITION }
- about: The cursor walks the list newest first.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/translations
      json: { sourceText: One, targetLocale: de }
      expect: { status: 201 }
    - request: POST /api/v1/translations
      json: { sourceText: Two, targetLocale: de }
      expect: { status: 201 }
    - request: POST /api/v1/translations
      json: { sourceText: Three, targetLocale: de }
      expect: { status: 201 }
    - request: GET /api/v1/translations?limit=2
      expect:
        status: 200
        json:
          items:
            - { sourceText: Three }
            - { sourceText: Two }
      save: { cursor: /nextCursor }
    - request: "GET /api/v1/translations?limit=2&cursor=${cursor}"
      expect:
        status: 200
        json:
          items:
            - { sourceText: One }
          nextCursor: null
- about: The token is required.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/v1/translations
      headers: { Authorization: null }
      expect:
        status: 401
        json: { code: UNAUTHENTICATED }
