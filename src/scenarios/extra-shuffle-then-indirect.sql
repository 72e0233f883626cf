-- The next join on the key reads an aggregation, so a forced split would only move the skew there.
-- expect: unhandled_skew/extra_shuffle
-- fixes: extension
SELECT l.*, r.name, s.longest FROM orders l JOIN customers r ON l.customer_id = r.id
JOIN (SELECT id, max(length(name)) AS longest FROM customers GROUP BY id) s ON l.customer_id = s.id;
