-- Only hash shuffles are cut.
-- does: UNPROVEN_OPERATOR
-- guards: !Flows.isSparksHashShuffle
SELECT /*+ REPARTITION_BY_RANGE(v) */ * FROM hot;
