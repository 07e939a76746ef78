- about: "An advised delivery reads back with defaults."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect:
        { status: 201, json: { data: { deliveryId: $present, status: ADVISED, assured: false, netTonnes: null } } }
      save: { id: /data/deliveryId }
    - request: "GET /partner/v2/deliveries/${id}"
      expect: { status: 200, json: { data: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 } } }

- about: "An unknown commodity is refused."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: RYE, estimatedTonnes: 20 }
      expect: { status: 400, json: { errors: [{ code: E100 }] } }

- about: "Ticket references are unique."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect: { status: 201 }
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect: { status: 409, json: { errors: [{ code: E300 }] } }

- about: "A delivery is amended, and an unknown one is not found."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect: { status: 201 }
      save: { id: /data/deliveryId }
    - request: "PATCH /partner/v2/deliveries/${id}"
      json: { vehicleReg: TRK 22 }
      expect:
        {
          status: 200,
          json: { data: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5, vehicleReg: TRK 22 } },
        }
    - request: GET /partner/v2/deliveries/DLV-999999
      expect: { status: 404, json: { errors: [{ code: E200 }] } }

- about: "A weighed delivery can be rejected with a reason."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect: { status: 201 }
      save: { id: /data/deliveryId }
    - request: "POST /partner/v2/deliveries/${id}/weigh"
      json: { netTonnes: 19.8 }
      expect: { status: 200, json: { data: { status: WEIGHED, netTonnes: 19.8 } } }
    - request: "POST /partner/v2/deliveries/${id}/reject"
      json: { rejectReason: Too damp }
      expect: { status: 200, json: { data: { status: REJECTED, rejectReason: Too damp } } }

- about: "An unweighed delivery cannot be accepted."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect: { status: 201 }
      save: { id: /data/deliveryId }
    - request: "POST /partner/v2/deliveries/${id}/accept"
      expect: { status: 409, json: { errors: [{ code: E301 }] } }

- about: "Listing filters and pages."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-001, commodity: BAR, estimatedTonnes: 20.5 }
      expect: { status: 201 }
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-002, commodity: OAT, estimatedTonnes: 12 }
      expect: { status: 201 }
    - request: POST /partner/v2/deliveries
      json: { ticketRef: LF-003, commodity: BAR, estimatedTonnes: 14 }
      expect: { status: 201 }
    - request: "GET /partner/v2/deliveries?commodity=BAR&pageSize=1&pageNumber=2"
      expect: { status: 200, json: { data: [{ ticketRef: LF-003 }], meta: { totalRecords: 2, pageNumber: 2 } } }

- about: "The partner key is needed."
  headers: { X-Partner-Key: test-key-1 }
  steps:
    - request: GET /partner/v2/deliveries
      headers: { X-Partner-Key: null }
      expect: { status: 401, json: { errors: [{ code: E001 }] } }
