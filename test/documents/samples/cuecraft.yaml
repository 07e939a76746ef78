- about: "An order reads back wrapped, with defaults."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 45 }
      expect:
        {
          status: 201,
          json: { order: { id: $present, stage: requested, format: srt, file_url: null, created_at: $present } },
        }
      save: { id: /order/id }
    - request: "GET /api/v1/orders/${id}"
      expect: { status: 200, json: { order: { programme: Harbour Lights, language: de, runtime_minutes: 45 } } }

- about: "A runtime of zero is refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 0 }
      expect: { status: 422, json: { error: { code: invalid_params } } }

- about: "The format can be edited."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 45 }
      expect: { status: 201 }
      save: { id: /order/id }
    - request: "PATCH /api/v1/orders/${id}"
      json: { format: vtt }
      expect:
        { status: 200, json: { order: { programme: Harbour Lights, language: de, runtime_minutes: 45, format: vtt } } }

- about: "A deleted order is gone."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 45 }
      expect: { status: 201 }
      save: { id: /order/id }
    - request: "DELETE /api/v1/orders/${id}"
      expect: { status: 200, json: { deleted: true } }
    - request: "GET /api/v1/orders/${id}"
      expect: { status: 404, json: { error: { code: order_not_found } } }

- about: "A delivered order can be sent back."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 45 }
      expect: { status: 201 }
      save: { id: /order/id }
    - request: "POST /api/v1/orders/${id}/deliver"
      json: { file_url: "https://files.example.com/hl.srt" }
      expect: { status: 200, json: { order: { stage: delivered, file_url: "https://files.example.com/hl.srt" } } }
    - request: "POST /api/v1/orders/${id}/send-back"
      expect: { status: 200, json: { order: { stage: requested } } }

- about: "A requested order cannot be approved."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 45 }
      expect: { status: 201 }
      save: { id: /order/id }
    - request: "POST /api/v1/orders/${id}/approve"
      expect: { status: 409, json: { error: { code: stage_conflict } } }

- about: "Orders filter by language, newest first."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/v1/orders
      json: { programme: Harbour Lights, language: de, runtime_minutes: 45 }
      expect: { status: 201 }
    - request: POST /api/v1/orders
      json: { programme: Moorland, language: es, runtime_minutes: 30 }
      expect: { status: 201 }
    - request: POST /api/v1/orders
      json: { programme: Deep Cold, language: de, runtime_minutes: 90 }
      expect: { status: 201 }
    - request: "GET /api/v1/orders?language=de"
      expect:
        {
          status: 200,
          json:
            {
              orders: [{ programme: Deep Cold }, { programme: Harbour Lights }],
              pagination: { page: 1, per_page: 20, total: 2 },
            },
        }

- about: "A token is needed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/v1/orders
      headers: { Authorization: null }
      expect: { status: 401, json: { error: { code: unauthenticated } } }
