-- After the loss of an executor the other side could be written again with other values.
-- does: RETRY_MAY_DIFFER
-- guards: !Upstream.repeatsItself
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT h.k, h.v, string(r.k) AS owner, r.pick
FROM hot h JOIN (SELECT id AS k, uuid() AS pick FROM range(13)) r ON h.k = r.k;
