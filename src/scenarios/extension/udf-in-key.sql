-- A hash join has no sort, so the join itself would call the key's UDF once for each copy.
-- does: COPIES_MAY_DIFFER
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT /*+ SHUFFLE_HASH(c) */ h.* FROM hot h LEFT JOIN cold c ON h.k = twice(c.k);
