-- A join whose hot task takes two minutes, long enough to miss a deadline. Split, it takes seconds.
-- expect: unhandled_skew/below_threshold
-- fixes: extension, settings
-- needs: stack
-- scale: factory
-- then: SELECT note, name, pause(3000, order_id + id) AS score FROM result
SET spark.skewscope.skew.threshold=1m;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.shuffle.partitions=24;
CREATE TEMPORARY VIEW sales AS
SELECT id AS order_id, IF(id % 10 < 7, 7, pmod(xxhash64(id), 20000)) AS buyer_id, sha2(string(id), 256) AS note
FROM range(0, 60000, 1, 16);
CREATE TEMPORARY VIEW buyers AS SELECT id, md5(string(id)) AS name FROM range(0, 20000, 1, 2);
SELECT l.*, r.* FROM sales l JOIN buyers r ON l.buyer_id = r.id;
