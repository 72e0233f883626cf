-- -1 stands for an unknown seller, and has a row on the other side.
-- expect: unhandled_skew/skew_join_disabled
-- key: -1
-- fixes: extension, settings, route_around
SET spark.sql.shuffle.partitions=100;
SET spark.sql.adaptive.skewJoin.enabled=false;
CREATE TEMP VIEW left_input AS SELECT * FROM orders;
CREATE TEMP VIEW right_input AS SELECT id - 1 AS id, name FROM customers;
SELECT l.*, r.* FROM left_input l JOIN right_input r ON l.seller_id = r.id;
