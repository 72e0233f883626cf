-- A sum of doubles depends on the order of its terms.
-- does: COPIES_MAY_DIFFER
-- guards: Flows.dependsOnOrder
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.k, h.v, string(r.k) AS owner, string(r.pick) AS pick
FROM hot h JOIN (SELECT k, sum(double(v) * if(v % 3 = 0, 1e15, if(v % 3 = 1, -1e15, 0.1)) / 7) AS pick FROM cold GROUP BY k) r ON h.k = r.k;
