-- An outer join in which most keys are NULL, with an aggregated other side.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + c.n))
FROM views v LEFT JOIN (SELECT id, max(version) AS n FROM changes GROUP BY id) c ON v.referrer_id = c.id;
