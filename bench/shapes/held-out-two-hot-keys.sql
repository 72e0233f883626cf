-- Two hot keys, on the right side of an outer join with a ranked other side.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + c.version))
FROM (
  SELECT * FROM (SELECT *, rank() OVER (PARTITION BY id ORDER BY version) AS n FROM changes) WHERE n = 1
) c RIGHT JOIN views v ON v.pair_id = c.id;
