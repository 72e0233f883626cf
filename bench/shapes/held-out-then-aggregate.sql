-- A join and then an aggregation by its key, which only AQE splits, by adding a shuffle.
SELECT count(*), sum(a), sum(b) FROM (
  SELECT v.user_id, sum(crc32(v.page)) AS a, sum(work(v.id + c.version)) AS b
  FROM views v JOIN changes c ON v.user_id = c.id AND c.version < 20000 GROUP BY v.user_id
);
