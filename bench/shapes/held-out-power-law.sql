-- Keys that follow a power law, through an anti join and then an inner one.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + c.n))
FROM views v ANTI JOIN (SELECT id FROM changes GROUP BY id HAVING min(version) % 100 = 99) x ON v.shop_id = x.id
JOIN (SELECT id, sum(version) AS n FROM changes GROUP BY id) c ON v.shop_id = c.id;
