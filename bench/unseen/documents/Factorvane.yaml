- about: An invoice is offered with defaults and read back.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 950.25 }
      expect:
        { status: 201, json: { data: { currency: GBP, termsDays: 30, status: OFFERED, receivedAt: "~^[0-9]{4}-" } } }
      save: { id: /data/invoiceId }
    - request: "GET /partner/v3/invoices/${id}"
      expect:
        {
          status: 200,
          json: { data: { invoiceId: "${id}", invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 950.25 } },
        }
- about: A missing debtor and overlong terms are refused.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, faceValue: 500 }
      expect: { status: 400, json: { fault: { code: FV-100 } } }
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-2, debtorName: Test Bakery, faceValue: 500, termsDays: 121 }
      expect: { status: 400, json: { fault: { code: FV-100 } } }
- about: An invoice number is unique.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 500 }
      expect: { status: 201 }
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Dairy, faceValue: 700 }
      expect: { status: 409, json: { fault: { code: FV-200 } } }
- about: An offered invoice can be amended.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 500 }
      expect: { status: 201 }
      save: { id: /data/invoiceId }
    - request: "PATCH /partner/v3/invoices/${id}"
      json: { termsDays: 60 }
      expect: { status: 200, json: { data: { termsDays: 60, faceValue: 500 } } }
- about: A removed invoice is not found.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 500 }
      expect: { status: 201 }
      save: { id: /data/invoiceId }
    - request: "DELETE /partner/v3/invoices/${id}"
      expect: { status: 204 }
    - request: "GET /partner/v3/invoices/${id}"
      expect: { status: 404, json: { fault: { code: FV-104 } } }
- about: Funds can be drawn only after verification.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 500 }
      expect: { status: 201 }
      save: { id: /data/invoiceId }
    - request: "POST /partner/v3/invoices/${id}/funding"
      expect: { status: 409, json: { fault: { code: FV-201 } } }
    - request: "POST /partner/v3/invoices/${id}/verification"
      expect: { status: 200, json: { data: { status: VERIFIED } } }
    - request: "POST /partner/v3/invoices/${id}/funding"
      expect: { status: 200, json: { data: { status: FUNDED } } }
- about: Search sorts by descending value and pages.
  headers: { Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-1, debtorName: Test Bakery, faceValue: 500 }
      expect: { status: 201 }
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-2, debtorName: Test Dairy, faceValue: 2000 }
      expect: { status: 201 }
    - request: POST /partner/v3/invoices
      json: { invoiceNumber: N-3, debtorName: Test Forge, faceValue: 900 }
      expect: { status: 201 }
    - request: GET /partner/v3/invoices?sort=-faceValue&perPage=2
      expect:
        {
          status: 200,
          json: { data: [{ invoiceNumber: N-2 }, { invoiceNumber: N-3 }], meta: { page: 1, totalCount: 3 } },
        }
- about: A request without the partner key is refused.
  steps:
    - request: GET /partner/v3/invoices
      expect: { status: 401, json: { fault: { code: FV-001 } } }
