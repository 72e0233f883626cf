-- The same below a write, where AQE does not watch over it.
-- does: JOB_REPARTITIONS
-- guards: Flows.standsInForRepartition
-- into: files
SELECT /*+ REPARTITION(k) */ * FROM (SELECT h.* FROM hot h JOIN cold c ON h.k = c.k);
