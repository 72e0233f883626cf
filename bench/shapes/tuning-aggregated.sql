-- The other side is aggregated by the key.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + c.n))
FROM views v JOIN (SELECT id, count(*) AS n FROM changes GROUP BY id) c ON v.user_id = c.id;
