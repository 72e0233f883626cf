-- Few rows are left of each group, so AQE merges the shuffle into one task, which has all the later work.
-- expect: too_few_tasks/aqe_merged
-- fixes: extension, settings
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1m;
SELECT id, pause(8000, id) FROM (SELECT id, row_number() OVER (PARTITION BY id % 200 ORDER BY name) AS place FROM customers) WHERE place <= 2;
