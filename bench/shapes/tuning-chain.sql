-- Two joins on one key, which AQE splits if it is forced to add a shuffle.
SELECT count(*), sum(crc32(v.page)), sum(work(v.id + a.version + b.version))
FROM views v JOIN changes a ON v.user_id = a.id AND a.version < 20000
JOIN changes b ON v.user_id = b.id AND b.version >= 40000;
