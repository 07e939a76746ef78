- about: "A keyset reads back with defaults."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 3 Teasel Row }
      expect:
        {
          status: 201,
          json: { id: $present, status: in, key_count: 1, has_alarm: false, holder: null, added: $present },
        }
      save: { id: /id }
    - request: "GET /cabinet/keysets/${id}"
      expect: { status: 200, json: { tag: K20, address: 3 Teasel Row } }

- about: "An address is required."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20 }
      expect: { status: 400, json: { fault: BAD_FIELD } }

- about: "Tags are unique."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 3 Teasel Row }
      expect: { status: 201 }
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 9 Osier Lane }
      expect: { status: 409, json: { fault: TAG_IN_USE } }

- about: "A keyset is corrected and then removed."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 3 Teasel Row }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /cabinet/keysets/${id}"
      json: { key_count: 4 }
      expect: { status: 200, json: { tag: K20, address: 3 Teasel Row, key_count: 4 } }
    - request: "DELETE /cabinet/keysets/${id}"
      expect: { status: 204 }
    - request: "GET /cabinet/keysets/${id}"
      expect: { status: 404, json: { fault: NO_RECORD } }

- about: "Signing out sets the holder and signing in clears it."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 3 Teasel Row }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /cabinet/keysets/${id}/sign-out"
      json: { holder: Bex Norrow }
      expect: { status: 200, json: { status: out, holder: Bex Norrow } }
    - request: "POST /cabinet/keysets/${id}/sign-in"
      expect: { status: 200, json: { status: in, holder: null } }

- about: "A keyset that is out cannot be signed out again or removed."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 3 Teasel Row }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /cabinet/keysets/${id}/sign-out"
      json: { holder: Bex Norrow }
      expect: { status: 200 }
    - request: "POST /cabinet/keysets/${id}/sign-out"
      json: { holder: Jory Plume }
      expect: { status: 409, json: { fault: WRONG_STATUS } }
    - request: "DELETE /cabinet/keysets/${id}"
      expect: { status: 409, json: { fault: WRONG_STATUS } }

- about: "The list searches addresses and is in tag order."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: POST /cabinet/keysets
      json: { tag: K20, address: 3 Teasel Row }
      expect: { status: 201 }
    - request: POST /cabinet/keysets
      json: { tag: F10, address: 9 Osier Lane }
      expect: { status: 201 }
    - request: POST /cabinet/keysets
      json: { tag: A10, address: 8 Teasel Row }
      expect: { status: 201 }
    - request: "GET /cabinet/keysets?q=Teasel"
      expect: { status: 200, json: { keysets: [{ tag: A10 }, { tag: K20 }] } }

- about: "The branch key is needed."
  headers: { X-Branch-Key: test-key-1 }
  steps:
    - request: GET /cabinet/keysets
      headers: { X-Branch-Key: null }
      expect: { status: 401, json: { fault: NO_KEY } }
