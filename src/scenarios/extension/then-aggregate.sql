-- The join is followed by an aggregation on its key.
-- does: NEEDS_WHOLE_KEYS
-- guards: Safety.needsWholeKeys
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT k, count(*) AS v, max(owner), max(pick) FROM (SELECT h.* FROM hot h JOIN cold c ON h.k = c.k) GROUP BY k;
