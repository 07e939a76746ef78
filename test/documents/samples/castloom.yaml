- about: "An episode begins as a draft with defaults."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { title: Night Trains, slug: night-trains }
      expect: { status: 201, json: { id: $present, status: draft, season: 1, explicit: false, published_at: null } }
      save: { id: /id }
    - request: "GET /v1/episodes/${id}"
      expect: { status: 200, json: { title: Night Trains, slug: night-trains } }

- about: "A title must be provided."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { slug: untitled }
      expect: { status: 422, json: { reason: invalid_details } }

- about: "Slugs are unique."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { title: Night Trains, slug: night-trains }
      expect: { status: 201 }
    - request: POST /v1/episodes
      json: { title: Other, slug: night-trains }
      expect: { status: 409, json: { reason: slug_taken } }

- about: "A draft is published only once audio is added."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { title: Night Trains, slug: night-trains }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/episodes/${id}/publish"
      expect: { status: 422, json: { reason: audio_missing } }
    - request: "PATCH /v1/episodes/${id}"
      json: { audio_url: "https://cdn.example.com/night.mp3" }
      expect:
        {
          status: 200,
          json: { title: Night Trains, slug: night-trains, audio_url: "https://cdn.example.com/night.mp3" },
        }
    - request: "POST /v1/episodes/${id}/publish"
      expect: { status: 200, json: { status: published, published_at: $present } }

- about: "Only a published episode can be archived."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { title: Night Trains, slug: night-trains, audio_url: "https://cdn.example.com/night.mp3" }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /v1/episodes/${id}/archive"
      expect: { status: 409, json: { reason: wrong_stage } }
    - request: "POST /v1/episodes/${id}/publish"
      expect: { status: 200 }
    - request: "POST /v1/episodes/${id}/archive"
      expect: { status: 200, json: { status: archived } }

- about: "A draft can be thrown away."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { title: Night Trains, slug: night-trains }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /v1/episodes/${id}"
      expect: { status: 204 }
    - request: "GET /v1/episodes/${id}"
      expect: { status: 404, json: { reason: episode_not_found } }

- about: "Browsing filters by season, newest first."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: POST /v1/episodes
      json: { title: One, slug: one, season: 2 }
      expect: { status: 201 }
    - request: POST /v1/episodes
      json: { title: Two, slug: two }
      expect: { status: 201 }
    - request: POST /v1/episodes
      json: { title: Three, slug: three, season: 2 }
      expect: { status: 201 }
    - request: "GET /v1/episodes?season=2"
      expect: { status: 200, json: { total: 2, episodes: [{ slug: three }, { slug: one }] } }

- about: "The key is required."
  headers: { X-API-Key: test-key-1 }
  steps:
    - request: GET /v1/episodes
      headers: { X-API-Key: null }
      expect: { status: 401, json: { reason: key_required } }
