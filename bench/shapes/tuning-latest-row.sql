-- The other side keeps the latest row of each key.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + c.version))
FROM views v JOIN (
  SELECT *, row_number() OVER (PARTITION BY id ORDER BY version DESC) AS n FROM changes
) c ON v.user_id = c.id AND c.n = 1;
