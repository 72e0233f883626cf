-- The query asks which task a row is in.
-- does: UNPROVEN_EXPRESSION
-- guards: Flows.dependsOnItsTask
SELECT k, v, string(k) AS owner, string(spark_partition_id()) AS pick FROM (SELECT h.* FROM hot h JOIN cold c ON h.k = c.k);
