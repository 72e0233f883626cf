-- A semi join with keys that are made distinct.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + 1))
FROM views v SEMI JOIN (SELECT DISTINCT id FROM changes) c ON v.user_id = c.id;
