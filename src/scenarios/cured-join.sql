-- The other side of the join keeps one row of a window. AQE cannot split that, and the extension does.
-- expect: handled_skew/cured
-- needs: extension
-- then: SELECT note, name, pause(50, order_id + id) AS score FROM result
SELECT l.*, r.* FROM orders l JOIN (
  SELECT *, row_number() OVER (PARTITION BY id ORDER BY length(name)) AS n FROM customers
) r ON l.customer_id = r.id AND r.n = 1;
