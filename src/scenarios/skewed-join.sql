-- A join in which one user has 70% of the rows. The hot partition is about 80 MiB, so under Spark's
-- factory settings AQE leaves it to one task. A pause on each row stands in for costly work.
-- expect: unhandled_skew/below_threshold
-- fixes: extension, settings
-- scale: factory
-- then: SELECT page, name, pause(22, view_id + id) AS score FROM result
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.files.minPartitionNum=16;
SELECT l.*, r.* FROM page_views l JOIN customers r ON l.user_id = r.id;
