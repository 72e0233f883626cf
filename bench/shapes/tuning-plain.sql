-- A plain join, which AQE can split.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + c.version))
FROM views v JOIN changes c ON v.user_id = c.id AND c.version < 20000;
