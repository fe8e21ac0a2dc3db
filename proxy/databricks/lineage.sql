SELECT
  source_table_full_name,
  target_table_full_name,
  coalesce(entity_metadata.notebook_id, CASE WHEN entity_type = 'NOTEBOOK' THEN entity_id END) AS notebook_id,
  coalesce(entity_metadata.job_info.job_id, CASE WHEN entity_type = 'JOB' THEN entity_id END) AS job_id,
  max(event_time) AS last_seen
FROM system.access.table_lineage
WHERE (source_table_full_name = :table_name OR target_table_full_name = :table_name)
  AND event_date >= date_sub(current_date(), 365)
GROUP BY 1, 2, 3, 4
ORDER BY last_seen DESC
