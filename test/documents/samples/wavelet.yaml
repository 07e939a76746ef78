- about: A show is created with defaults and read back.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { title: Night Notes, slug: night-notes }
      expect:
        status: 201
        json:
          title: Night Notes
          slug: night-notes
          id: $present
          language: en
          explicit: false
          created_at: "~^[0-9]{4}-"
      save: { id: /id }
    - request: "GET /api/shows/${id}"
      expect:
        status: 200
        json: { title: Night Notes, slug: night-notes }
- about: A show needs a title and a well-formed slug.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { slug: night-notes }
      expect:
        status: 400
        json: { error: invalid }
    - request: POST /api/shows
      json: { title: Night Notes, slug: Not A Slug! }
      expect:
        status: 400
        json: { error: invalid }
- about: A slug cannot be reused.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { title: Night Notes, slug: night-notes }
      expect: { status: 201 }
    - request: POST /api/shows
      json: { title: Other, slug: night-notes }
      expect:
        status: 409
        json: { error: slug_taken }
- about: A deleted show is gone.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { title: Night Notes, slug: night-notes }
      expect: { status: 201 }
      save: { id: /id }
    - request: "DELETE /api/shows/${id}"
      expect: { status: 204 }
    - request: "GET /api/shows/${id}"
      expect:
        status: 404
        json: { error: not_found }
- about: A draft episode can be published and then retracted.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { title: Night Notes, slug: night-notes }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/shows/${id}/episodes"
      json: { title: One, audio_url: "https://cdn.example.com/a.mp3" }
      expect:
        status: 201
        json: { status: draft, kind: full, published_at: null }
      save: { ep: /id }
    - request: "POST /api/episodes/${ep}/publish"
      expect:
        status: 200
        json:
          status: published
          published_at: "~^[0-9]{4}-"
    - request: "POST /api/episodes/${ep}/retract"
      expect:
        status: 200
        json: { status: retracted }
- about: A draft episode cannot be retracted.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { title: Night Notes, slug: night-notes }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/shows/${id}/episodes"
      json: { title: One, audio_url: "https://cdn.example.com/a.mp3" }
      expect: { status: 201 }
      save: { ep: /id }
    - request: "POST /api/episodes/${ep}/retract"
      expect:
        status: 409
        json: { error: wrong_state }
- about: Episodes are filtered by kind.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: POST /api/shows
      json: { title: Night Notes, slug: night-notes }
      expect: { status: 201 }
      save: { id: /id }
    - request: "POST /api/shows/${id}/episodes"
      json: { title: One, audio_url: "https://cdn.example.com/a.mp3" }
      expect: { status: 201 }
      save: { ep: /id }
    - request: "POST /api/shows/${id}/episodes"
      json: { title: Teaser, audio_url: "https://cdn.example.com/a.mp3", kind: trailer }
      expect: { status: 201 }
      save: { ep: /id }
    - request: "POST /api/shows/${id}/episodes"
      json: { title: Two, audio_url: "https://cdn.example.com/a.mp3" }
      expect: { status: 201 }
      save: { ep: /id }
    - request: "GET /api/shows/${id}/episodes?kind=full"
      expect:
        status: 200
        json:
          - { title: One }
          - { title: Two }
- about: The token is required.
  headers: { Authorization: Bearer test-key-1 }
  steps:
    - request: GET /api/shows
      headers: { Authorization: null }
      expect:
        status: 401
        json: { error: unauthorized }
