-- The hot key shares its partition with 0, which a filter has taken out.
-- expect: unhandled_skew/below_threshold
-- fixes: extension
-- key: none
SET spark.sql.shuffle.partitions=4;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=64m;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=2;
CREATE TEMP VIEW input AS SELECT IF(customer_id = 7, (SELECT min(id) FROM customers WHERE id > 0 AND pmod(hash(id), 4) = pmod(hash(0L), 4)), customer_id) AS buyer_id, note FROM orders;
CREATE TABLE IF NOT EXISTS orders_by_buyer USING parquet AS SELECT * FROM input;
SELECT l.*, r.* FROM orders_by_buyer l JOIN customers r ON l.buyer_id = r.id WHERE l.buyer_id > 0;
