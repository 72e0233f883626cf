-- The aggregated join on a key without skew.
-- skew: none
-- repeats: 1
SELECT count(*), sum(crc32(v.page) + c.n)
FROM views v JOIN (SELECT id, count(*) AS n FROM changes GROUP BY id) c ON v.even_id = c.id;
