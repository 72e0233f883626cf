-- AQE's splitting of joins is off, and the threshold is too high as well.
-- expect: unhandled_skew/skew_join_disabled
-- also: below_threshold
-- fixes: extension, settings
SET spark.sql.adaptive.skewJoin.enabled=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=256m;
SELECT l.*, r.* FROM orders l JOIN customers r ON l.customer_id = r.id;
