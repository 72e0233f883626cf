-- The hot partition is under AQE's size threshold.
-- expect: unhandled_skew/below_threshold
-- where: SortMergeJoin left customer_id
-- fixes: extension, settings, broadcast, salt
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16m;
CREATE TEMP VIEW left_input AS SELECT * FROM orders;
CREATE TEMP VIEW right_input AS SELECT * FROM customers;
SELECT l.*, r.* FROM left_input l JOIN right_input r ON l.customer_id = r.id;
