-- From Spark 4.1 a union hands on the partitioning that its inputs share.
-- does: UNPROVEN_OPERATOR
-- guards: Flows.zipsItsInputs
-- since: 4.1
SELECT k, sum(v) AS v, max(owner), max(pick) FROM (
  SELECT h.* FROM hot h LEFT JOIN cold c ON h.k = c.k AND h.v > c.v
  UNION ALL SELECT h.* FROM two_hot h LEFT JOIN cold c ON h.k = c.k AND h.v < c.v
) GROUP BY k;
