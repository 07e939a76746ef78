- about: "A player defaults to beginner and reads back."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: boast }
      expect: { status: 201, json: { id: $present, level: beginner } }
      save: { id: /id }
    - request: "GET /players/${id}"
      expect: { status: 200, json: { nickname: boast, level: beginner } }

- about: "A short nickname and a taken one are refused."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: x }
      expect: { status: 400, json: { error: $present } }
    - request: POST /players
      json: { nickname: boast }
      expect: { status: 201 }
    - request: POST /players
      json: { nickname: boast }
      expect: { status: 409, json: { error: $present } }

- about: "A player is updated and then deleted."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: boast }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /players/${id}"
      json: { level: advanced }
      expect: { status: 200, json: { nickname: boast, level: advanced } }
    - request: "DELETE /players/${id}"
      expect: { status: 204 }
    - request: "GET /players/${id}"
      expect: { status: 404 }

- about: "Players are sorted by nickname and filter by level."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: volley }
      expect: { status: 201 }
    - request: POST /players
      json: { nickname: ace, level: advanced }
      expect: { status: 201 }
    - request: POST /players
      json: { nickname: lob }
      expect: { status: 201 }
    - request: GET /players
      expect: { status: 200, json: [{ nickname: ace }, { nickname: lob }, { nickname: volley }] }
    - request: "GET /players?level=advanced"
      expect: { status: 200, json: [{ nickname: ace }] }

- about: "An accepted challenge takes a result."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: ace }
      expect: { status: 201 }
      save: { a: /id }
    - request: POST /players
      json: { nickname: lob }
      expect: { status: 201 }
      save: { b: /id }
    - request: POST /challenges
      json: { challengerId: "${a}", opponentId: "${b}" }
      expect: { status: 201, json: { status: pending, score: null, challengerId: "${a}" } }
      save: { id: /id }
    - request: "POST /challenges/${id}/accept"
      expect: { status: 200, json: { status: accepted } }
    - request: "POST /challenges/${id}/result"
      json: { score: "3-2" }
      expect: { status: 200, json: { status: played, score: "3-2" } }

- about: "A declined challenge cannot be accepted."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: ace }
      expect: { status: 201 }
      save: { a: /id }
    - request: POST /players
      json: { nickname: lob }
      expect: { status: 201 }
      save: { b: /id }
    - request: POST /challenges
      json: { challengerId: "${a}", opponentId: "${b}" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /challenges/${id}/decline"
      expect: { status: 200, json: { status: declined } }
    - request: "POST /challenges/${id}/accept"
      expect: { status: 409, json: { error: $present } }

- about: "A challenge needs players that exist."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: POST /players
      json: { nickname: ace }
      expect: { status: 201 }
      save: { a: /id }
    - request: POST /challenges
      json: { challengerId: "${a}", opponentId: p9999 }
      expect: { status: 400, json: { error: $present } }

- about: "The club key is needed."
  headers: { X-Club-Key: test-key-1 }
  steps:
    - request: GET /players
      headers: { X-Club-Key: null }
      expect: { status: 401, json: { error: $present } }
