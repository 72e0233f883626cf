-- The map-side part of a later window is above the split, so its sort, which has a map, is left as it is.
-- does: split
SELECT t AS k, size(m) + 0L AS v, string(NULL) AS owner, string(NULL) AS pick FROM (
  SELECT *, row_number() OVER (PARTITION BY t ORDER BY t) AS n FROM (
    SELECT h.v % 2 AS t, h.m FROM (SELECT /*+ REPARTITION(4) */ k, v, map(v, v) AS m FROM hot) h JOIN cold c ON h.k = c.k
  )
) WHERE n = 1;
