-- A rebalance is there to size files.
-- does: JOB_REPARTITIONS
-- guards: Flows.setsSizeOfPartitions
SELECT /*+ REBALANCE(k) */ * FROM cold;
