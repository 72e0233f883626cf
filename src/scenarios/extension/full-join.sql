-- Each piece would report the rows of the other side that it has no match for.
-- does: KEEPS_UNMATCHED_ROWS
-- guards: Safety.keepsUnmatchedCopies
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
SELECT c.k, c.v, h.owner, h.pick FROM hot h FULL JOIN cold c ON h.k = c.k;
