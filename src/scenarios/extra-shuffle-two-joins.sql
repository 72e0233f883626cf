-- Two joins on the same key run in one stage, and a split of the first would break the second.
-- expect: unhandled_skew/extra_shuffle
-- fixes: extension, settings
SELECT l.*, r.name, s.label FROM orders l JOIN customers r ON l.customer_id = r.id
JOIN (SELECT id, upper(name) AS label FROM customers WHERE id < 19000) s ON l.customer_id = s.id;
