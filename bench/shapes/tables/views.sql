-- Page views in 64 files. One user has 70% of them, 60% have no referrer, two pairs have 40% and 30%,
-- and shops follow a power law.
SELECT id,
       IF(id % 10 < 7, 7, pmod(xxhash64(id), 20000)) AS user_id,
       IF(id % 10 < 6, NULL, pmod(xxhash64(id), 30000)) AS referrer_id,
       IF(id % 10 < 4, 11, IF(id % 10 < 7, 12, pmod(xxhash64(id), 20000))) AS pair_id,
       bigint(pow(pmod(xxhash64(id, 1), 1000000) / 1e6, 16) * 20000) AS shop_id,
       pmod(xxhash64(id, 2), 20000) AS even_id,
       sha2(string(id), 256) AS page
FROM range(0, ROWS, 1, 64);
