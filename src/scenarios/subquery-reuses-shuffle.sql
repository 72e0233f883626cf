-- A subquery's join reuses a shuffle that the outer query has finished, which hides it from AQE.
-- expect: unhandled_skew/indirect_input
-- fixes: extension
-- where: SortMergeJoin left customer_id
SELECT name, count(*) FROM orders l JOIN customers r ON l.product_id = r.id GROUP BY name
HAVING count(*) < (
  SELECT max(length(concat(note, name))) FROM orders l JOIN customers r ON l.customer_id = r.id);
