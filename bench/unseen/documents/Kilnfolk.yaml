- about: A piece is checked in and looked up.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Jug, maker: member-2, height_cm: 22, clay: earthenware }
      expect: { status: 201 }
      save: { id: /id }
    - request: "GET /v1/pieces/${id}"
      expect: { status: 200, json: { id: "${id}", title: Jug, maker: member-2, height_cm: 22, clay: earthenware } }
- about: A piece is stoneware and drying to begin with.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Jug, maker: member-2, height_cm: 22 }
      expect: { status: 201, json: { clay: stoneware, stage: drying, checked_in_at: "~^[0-9]{4}-" } }
- about: Too tall a piece and one without a maker are refused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Urn, maker: member-2, height_cm: 61 }
      expect: { status: 422, json: { error: invalid_piece, hint: $present } }
    - request: POST /v1/pieces
      json: { title: Urn, height_cm: 30 }
      expect: { status: 422, json: { error: invalid_piece } }
- about: The clay can be corrected.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Jug, maker: member-2, height_cm: 22 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /v1/pieces/${id}"
      json: { clay: earthenware }
      expect: { status: 200, json: { clay: earthenware, title: Jug } }
- about: A piece is collected only after it is unloaded.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Jug, maker: member-2, height_cm: 22 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/pieces/${id}/load"
      expect: { status: 200, json: { stage: in_kiln } }
    - request: "POST /v1/pieces/${id}/collect"
      expect: { status: 409, json: { error: wrong_stage } }
    - request: "POST /v1/pieces/${id}/unload"
      expect: { status: 200, json: { stage: fired } }
    - request: "POST /v1/pieces/${id}/collect"
      expect: { status: 200, json: { stage: collected } }
- about: The list filters by maker.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Jug, maker: member-2, height_cm: 22 }
      expect: { status: 201 }
    - request: POST /v1/pieces
      json: { title: Bowl, maker: member-3, height_cm: 8 }
      expect: { status: 201 }
    - request: GET /v1/pieces?maker=member-3
      expect: { status: 200, json: { pieces: [{ title: Bowl }], count: 1 } }
- about: A deleted piece is gone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /v1/pieces
      json: { title: Jug, maker: member-2, height_cm: 22 }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /v1/pieces/${id}"
      expect: { status: 204 }
    - request: "GET /v1/pieces/${id}"
      expect: { status: 404, json: { error: no_such_piece } }
- about: A request without a token is refused.
  steps:
    - request: GET /v1/pieces
      expect: { status: 401, json: { error: token_required } }
