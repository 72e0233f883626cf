-- The other side of the join is an aggregation, and AQE splits only joins of plain shuffles.
-- expect: unhandled_skew/indirect_input
-- fixes: extension, broadcast, salt
CREATE TEMP VIEW left_input AS SELECT * FROM orders;
CREATE TEMP VIEW right_input AS SELECT id, max(length(name)) AS longest FROM customers GROUP BY id;
SELECT l.*, r.* FROM left_input l JOIN right_input r ON l.customer_id = r.id;
