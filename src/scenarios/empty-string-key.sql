-- An empty string stands for no account, in a null-safe join.
-- expect: unhandled_skew/skew_join_disabled
-- key: ''
-- fixes: extension, settings, route_around
SET spark.sql.shuffle.partitions=100;
SET spark.sql.adaptive.skewJoin.enabled=false;
CREATE TEMP VIEW left_input AS SELECT * FROM orders;
CREATE TEMP VIEW right_input AS SELECT * FROM customers;
SELECT l.*, r.* FROM left_input l LEFT JOIN right_input r ON l.account <=> r.name;
