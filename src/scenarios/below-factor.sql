-- The hot partition is four times the median, and AQE wants five.
-- expect: unhandled_skew/below_factor
-- fixes: extension, settings
SET spark.sql.shuffle.partitions=8;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
CREATE TEMP VIEW left_input AS SELECT *, IF(order_id % 100 < 28, 7, product_id) AS buyer_id FROM orders;
SELECT l.*, r.* FROM left_input l JOIN customers r ON l.buyer_id = r.id;
