SELECT
  statement_id,
  unix_micros(start_time) AS started,
  executed_by,
  client_application,
  left(statement_text, 500) AS statement_text,
  query_source.genie_space_id,
  try_element_at(query_tags, 'sluice_audit_id') AS audit_id
FROM system.query.history
WHERE start_time >= timestamp_micros(:after) AND start_time < timestamp_micros(:before)
  AND (unix_micros(start_time) > :after OR statement_id > :after_id)
  AND arrays_overlap(array(lower(executed_by), lower(executed_as)), from_json(:identities, 'ARRAY<STRING>'))
ORDER BY started, statement_id
