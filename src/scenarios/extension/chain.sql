-- Three joins of three types are on one key, and NULL is the hot key.
-- does: split
SELECT h.k, h.v + coalesce(a.v, 0) AS v, h.owner, h.pick
FROM cold a RIGHT JOIN hot_nulls h ON h.k = a.k LEFT JOIN cold b ON h.k = b.k
ANTI JOIN (SELECT k FROM cold WHERE v < 9) c ON h.k = c.k;
