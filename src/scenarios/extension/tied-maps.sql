-- The rows that tie differ in a map, by which nothing can be sorted.
-- does: COPIES_MAY_DIFFER
-- guards: !TieBreak.isPossible
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.k, h.v, string(r.k) AS owner, string(r.pick) AS pick
FROM hot h JOIN (SELECT k, pick, row_number() OVER (PARTITION BY k ORDER BY k) AS n
  FROM (SELECT k, map(v, v) AS pick FROM cold)) r ON h.k = r.k WHERE n = 1;
