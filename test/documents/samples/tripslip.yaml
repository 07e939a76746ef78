- about: "A planned trip reads back with defaults."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/trips
      json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5 }
      expect: { status: 201, json: { id: $present, createdAt: $present, status: planning, packedLunch: true } }
      save: { id: /id }
    - request: "GET /api/trips/${id}"
      expect: { status: 200, json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5 } }

- about: "Year group 14 is refused."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/trips
      json: { destination: Zoo, date: "2031-05-12", yearGroup: 14 }
      expect: { status: 400, json: { error: { code: VALIDATION_ERROR } } }

- about: "A patch changes just the fields sent."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/trips
      json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /api/trips/${id}"
      json: { packedLunch: false }
      expect: { status: 200, json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5, packedLunch: false } }

- about: "A trip closes only after opening."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/trips
      json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/trips/${id}/close"
      expect: { status: 409, json: { error: { code: WRONG_STATUS } } }
    - request: "POST /api/trips/${id}/open"
      expect: { status: 200, json: { status: open } }
    - request: "POST /api/trips/${id}/close"
      expect: { status: 200, json: { status: closed } }

- about: "Slips are taken only while the trip is open."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/trips
      json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/trips/${id}/slips"
      json: { pupilName: Ivo Marn, guardianName: Sela Marn }
      expect: { status: 409, json: { error: { code: TRIP_NOT_OPEN } } }
    - request: "POST /api/trips/${id}/open"
      expect: { status: 200 }
    - request: "POST /api/trips/${id}/slips"
      json: { pupilName: Ivo Marn, guardianName: Sela Marn }
      expect: { status: 201, json: { id: $present, tripId: $present } }
    - request: "GET /api/trips/${id}/slips"
      expect: { status: 200, json: { data: [{ pupilName: Ivo Marn, guardianName: Sela Marn }] } }

- about: "Trips filter by year group, earliest first."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/trips
      json: { destination: Castle, date: "2031-09-01", yearGroup: 7 }
      expect: { status: 201 }
    - request: POST /api/trips
      json: { destination: Tide Museum, date: "2031-05-12", yearGroup: 5 }
      expect: { status: 201 }
    - request: POST /api/trips
      json: { destination: Quarry, date: "2031-03-01", yearGroup: 7 }
      expect: { status: 201 }
    - request: "GET /api/trips?yearGroup=7"
      expect: { status: 200, json: { data: [{ destination: Quarry }, { destination: Castle }] } }

- about: "An unknown trip is not found."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/trips/999999
      expect: { status: 404, json: { error: { code: NOT_FOUND } } }

- about: "A token is needed."
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/trips
      headers: { Authorization: null }
      expect: { status: 401, json: { error: { code: UNAUTHENTICATED } } }
