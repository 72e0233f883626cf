-- A small join without skew, in which planning takes much of the time.
-- skew: none
-- repeats: 8
SELECT count(*), sum(crc32(a.name) + c.n)
FROM changes a JOIN (SELECT id, count(*) AS n FROM changes GROUP BY id) c ON a.id = c.id;
