-- The job repartitions the hot side itself.
-- does: JOB_REPARTITIONS
-- guards: Safety.isJobsOwn
-- into: checkpoint
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.* FROM (SELECT /*+ REPARTITION(k) */ * FROM hot) h JOIN cold c ON h.k = c.k;
