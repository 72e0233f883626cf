-- A group goes by the first of its keys to arrive, and under a collation equal keys may differ.
-- does: COPIES_MAY_DIFFER
-- guards: !ProvenOperators.hasExactKeys
-- since: 4.0
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.k, h.v, string(r.k) AS owner, r.pick
FROM hot h JOIN (
  SELECT k, pick FROM (
    SELECT /*+ REPARTITION(k) */ k, collate(if(v < 50, 'a', 'A'), 'UTF8_LCASE') AS pick FROM cold
  ) GROUP BY k, pick
) r ON h.k = r.k;
