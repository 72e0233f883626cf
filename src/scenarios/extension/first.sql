-- Each copy of first() would take the row whose block came first.
-- does: COPIES_MAY_DIFFER
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.k, h.v, string(r.k) AS owner, string(r.pick) AS pick
FROM hot h JOIN (SELECT k, first(v) AS pick FROM cold GROUP BY k) r ON h.k = r.k;
