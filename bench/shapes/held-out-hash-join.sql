-- A shuffled hash join, which AQE can split.
SELECT /*+ SHUFFLE_HASH(c) */ count(*), sum(crc32(v.page)), sum(work(v.id + c.version))
FROM views v LEFT JOIN changes c ON v.pair_id = c.id AND c.version < 20000;
