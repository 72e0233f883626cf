-- Each copy would call the UDF again, and its accumulator would count twice.
-- does: COPIES_MAY_DIFFER
-- guards: Flows.hasImpureExpression
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.k, h.v, string(r.k) AS owner, string(r.pick) AS pick
FROM hot h JOIN (SELECT k, counted(k + 0 * count(*)) AS pick FROM cold GROUP BY k) r ON h.k = r.k;
