-- Three changes for each of 20,000 keys.
SELECT id % 20000 AS id, id AS version, md5(string(id)) AS name, id % 100 / 7 AS score
FROM range(0, 60000, 1, 4);
