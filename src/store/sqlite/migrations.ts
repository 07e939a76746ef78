/** The `application_id` in the header of every store's file: "9fld" in ASCII. */
export const APPLICATION_ID = 0x39666c64

/** The migrations of a SQLite store, in order: see `format.ts`. docs/explanations/storage.md says what the tables hold. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE records (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    handle TEXT NOT NULL UNIQUE,
    resource TEXT NOT NULL,
    tenant TEXT NOT NULL,
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    tag TEXT NOT NULL,
    entered REAL NOT NULL,
    due REAL,
    facts TEXT NOT NULL,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX records_by_resource ON records (resource);
  CREATE INDEX records_by_due ON records (due) WHERE due IS NOT NULL;

  CREATE TABLE postings (key TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (key, seq)) STRICT, WITHOUT ROWID;

  CREATE TABLE arrangement (revision INTEGER NOT NULL, layout TEXT NOT NULL) STRICT;
  INSERT INTO arrangement VALUES (0, '[]');

  CREATE TABLE counters (handle TEXT PRIMARY KEY, name TEXT NOT NULL, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE shelves (
    shelf TEXT NOT NULL,
    handle TEXT NOT NULL,
    name TEXT NOT NULL,
    expires REAL,
    value TEXT NOT NULL,
    PRIMARY KEY (shelf, handle)
  ) STRICT;
  CREATE INDEX shelves_by_expiry ON shelves (expires) WHERE expires IS NOT NULL;

  CREATE TABLE events (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    time REAL NOT NULL,
    resource TEXT NOT NULL,
    tenant TEXT NOT NULL,
    owner TEXT NOT NULL,
    record TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_id ON events (id);

  CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id TEXT NOT NULL,
    event_type TEXT NOT NULL,
    subscription INTEGER NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    due REAL NOT NULL,
    outcome TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX pending_by_due ON deliveries (due, id, subscription) WHERE state = 'pending';
  CREATE INDEX pending_by_subscription ON deliveries (subscription) WHERE state = 'pending';
  CREATE INDEX finished_by_due ON deliveries (due) WHERE state <> 'pending';`,

  `ALTER TABLE deliveries ADD COLUMN queue TEXT NOT NULL DEFAULT '';
  CREATE INDEX pending_by_queue ON deliveries (queue, due, id) WHERE state = 'pending';

  CREATE TABLE chunks (file TEXT NOT NULL, start INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (file, start)) STRICT;
  CREATE TABLE uploads (file TEXT PRIMARY KEY, expires REAL NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE holdings (seq INTEGER NOT NULL, file TEXT NOT NULL, PRIMARY KEY (seq, file)) STRICT, WITHOUT ROWID;
  CREATE INDEX holdings_by_file ON holdings (file);`,
]

/** Creates the table of claims. It is temporary, so that after a crash the claimed deliveries are due at once. */
export const CLAIMS = `CREATE TEMP TABLE claims (
  delivery INTEGER PRIMARY KEY, subscription INTEGER NOT NULL, queue TEXT NOT NULL, until REAL NOT NULL
)`
