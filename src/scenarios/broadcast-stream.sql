-- AQE turns the join into a broadcast, but reads the hot side by key.
-- expect: unhandled_skew/below_threshold
-- oldest: unhandled_skew/broadcast_stream
-- fixes: extension, settings, broadcast, spread_input
SET spark.sql.adaptive.autoBroadcastJoinThreshold=4m;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=64m;
SET spark.sql.adaptive.localShuffleReader.enabled=false;
CREATE TEMP VIEW left_input AS SELECT * FROM orders;
CREATE TEMP VIEW right_input AS SELECT * FROM customers;
SELECT l.*, r.* FROM left_input l JOIN right_input r ON l.customer_id = r.id;
