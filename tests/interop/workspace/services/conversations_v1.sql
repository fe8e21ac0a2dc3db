-- Version 1 of the store. Every later Sluice must read it, so this file never changes.
CREATE TABLE conversations (id TEXT PRIMARY KEY, principal TEXT NOT NULL, space_id TEXT NOT NULL,
  created_at INTEGER NOT NULL, used_at INTEGER NOT NULL);
CREATE TABLE turns (conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE, number INTEGER NOT NULL,
  asked_at INTEGER NOT NULL, question TEXT NOT NULL, knows_from INTEGER NOT NULL, state INTEGER NOT NULL,
  reply TEXT NOT NULL DEFAULT '{}', result TEXT NOT NULL DEFAULT '', PRIMARY KEY (conversation, number));
PRAGMA user_version = 1;

INSERT INTO conversations VALUES ('c1', 'bot', '01ef0001', 1767225600, strftime('%s'));
INSERT INTO turns VALUES
  ('c1', 1, 1767225600, 'Pay?', 1, 4, '{}', ''),
  ('c1', 2, 1767225600, 'Totls?', 2, 5, '{}', ''),
  ('c1', 3, 1767225600, 'Total of order 7?', 3, 2,
   '{"conversation_id": "upstream", "message_id": "m", "text": "It is 12.50.", "suggestions": ["And 8?"],
     "queries": [{"sql": "SELECT total FROM main.sales.orders WHERE id = :id", "statement_id": "s",
                  "parameters": [{"name": "id", "type": "BIGINT", "value": "7"}]}], "terms": "", "handle": ""}',
   '{"columns": [{"name": "total", "type": "DECIMAL(10,2)"}], "rows": [["12.50"]], "truncated": false}');
