-- The skewed join is inside a scalar subquery.
-- expect: unhandled_skew/skew_join_disabled
-- where: SortMergeJoin left customer_id
-- fixes: extension, settings
SET spark.sql.adaptive.skewJoin.enabled=false;
SELECT id, (SELECT max(length(concat(note, name))) FROM orders l JOIN customers r ON l.customer_id = r.id)
FROM range(3);
