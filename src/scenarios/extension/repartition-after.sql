-- Spark drops a repartition by the key of the join, and relies on the join for it.
-- does: PARTITIONS_ARE_HANDED_ON
-- guards: StageRecut.isHandedOn
-- into: checkpoint
SELECT /*+ REPARTITION(k) */ * FROM (SELECT h.* FROM hot h JOIN cold c ON h.k = c.k);
