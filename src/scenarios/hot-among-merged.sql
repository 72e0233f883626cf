-- The hot partition is far above the median, but under twice the size that AQE merges the others to.
-- expect: unhandled_skew/below_threshold
-- hot: among merged
-- fixes: extension, settings
SET spark.sql.shuffle.partitions=200;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=4m;
CREATE TEMP VIEW input AS SELECT IF(order_id % 100 < 40, 7, product_id) AS buyer_id, note FROM orders;
SELECT l.*, r.* FROM input l JOIN customers r ON l.buyer_id = r.id;
