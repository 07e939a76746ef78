- about: "A registered animal reads back with its defaults."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: MB200100, species: SHEEP, breed: Texel }
      expect: { status: 201, json: { id: $present, status: ON_FARM, organic: false, registeredAt: "~^[0-9]{4}-" } }
      save: { id: /id }
    - request: "GET /register/v2/animals/${id}"
      expect: { status: 200, json: { earTag: MB200100, species: SHEEP, breed: Texel } }

- about: "A malformed ear tag is refused."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: "12AB", species: GOAT }
      expect: { status: 400, json: { errorCode: INVALID_INPUT } }

- about: "Ear tags are unique."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: MB200100, species: SHEEP }
      expect: { status: 201 }
    - request: POST /register/v2/animals
      json: { earTag: MB200100, species: GOAT }
      expect: { status: 409, json: { errorCode: DUPLICATE_TAG } }

- about: "An animal changes paddock, and an unknown one is not found."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: MB200100, species: SHEEP, paddock: North }
      expect: { status: 201 }
      save: { id: /id }
    - request: "PATCH /register/v2/animals/${id}"
      json: { paddock: River }
      expect: { status: 200, json: { earTag: MB200100, species: SHEEP, paddock: River } }
    - request: GET /register/v2/animals/3f0c1b7e-5a52-4c1d-9e0a-7b6d2c4e8f10
      expect: { status: 404, json: { errorCode: ANIMAL_NOT_FOUND } }

- about: "A quarantined animal is sold only after release."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: MB200100, species: SHEEP }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /register/v2/animals/${id}/quarantine"
      expect: { status: 200, json: { status: QUARANTINED } }
    - request: "POST /register/v2/animals/${id}/sell"
      expect: { status: 409, json: { errorCode: ILLEGAL_TRANSITION } }
    - request: "POST /register/v2/animals/${id}/release"
      expect: { status: 200, json: { status: ON_FARM } }
    - request: "POST /register/v2/animals/${id}/sell"
      expect: { status: 200, json: { status: SOLD } }

- about: "A weighing is listed under its animal."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: MB200100, species: SHEEP }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /register/v2/animals/${id}/weighings"
      json: { weightKg: 61.5, weighedOn: "2024-05-02" }
      expect: { status: 201, json: { animalId: "${id}", weightKg: 61.5 } }
    - request: "GET /register/v2/animals/${id}/weighings"
      expect: { status: 200, json: { totalElements: 1, content: [{ weightKg: 61.5 }] } }

- about: "Search filters by species and sorts by ear tag."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: POST /register/v2/animals
      json: { earTag: ZZ000001, species: SHEEP }
      expect: { status: 201 }
    - request: POST /register/v2/animals
      json: { earTag: CC000001, species: CATTLE }
      expect: { status: 201 }
    - request: POST /register/v2/animals
      json: { earTag: AA000001, species: SHEEP }
      expect: { status: 201 }
    - request: "GET /register/v2/animals?species=SHEEP"
      expect:
        { status: 200, json: { page: 0, totalElements: 2, content: [{ earTag: AA000001 }, { earTag: ZZ000001 }] } }

- about: "The API key is needed."
  headers: { X-Api-Key: test-key-1 }
  steps:
    - request: GET /register/v2/animals
      headers: { X-Api-Key: null }
      expect: { status: 401, json: { errorCode: NO_API_KEY } }
