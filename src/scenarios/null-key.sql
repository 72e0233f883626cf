-- Most rows of a left join have a NULL key, and all NULLs hash to one partition.
-- expect: unhandled_skew/below_threshold
-- key: null
-- fixes: extension, settings, route_around
SET spark.sql.shuffle.partitions=200;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16m;
CREATE TEMP VIEW left_input AS SELECT * FROM orders;
CREATE TEMP VIEW right_input AS SELECT * FROM customers;
SELECT l.*, r.* FROM left_input l LEFT JOIN right_input r ON l.referrer_id = r.id;
