-- A stored format: `user_version` is its version. Times are seconds since 1970.
CREATE TABLE IF NOT EXISTS conversations (
  id TEXT PRIMARY KEY,
  principal TEXT NOT NULL,
  space_id TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  used_at INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS conversations_by_principal ON conversations (principal, used_at);
CREATE INDEX IF NOT EXISTS conversations_by_age ON conversations (used_at);

CREATE TABLE IF NOT EXISTS turns (
  conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
  number INTEGER NOT NULL,
  asked_at INTEGER NOT NULL,
  question TEXT NOT NULL,
  knows_from INTEGER NOT NULL,
  state INTEGER NOT NULL,
  reply TEXT NOT NULL DEFAULT '{}',  -- JSON: Genie's ids, and the text, suggestions and queries that were released.
  result TEXT NOT NULL DEFAULT '',   -- JSON: the first rows.
  PRIMARY KEY (conversation, number));
CREATE INDEX IF NOT EXISTS running_turns ON turns (asked_at) WHERE state = 1;

PRAGMA user_version = 1;
