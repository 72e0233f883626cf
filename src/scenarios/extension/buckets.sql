-- Each piece would write one more file into the bucket of the hot key.
-- does: UNPROVEN_OPERATOR
-- guards: Flows.writesBuckets
-- into: buckets
-- set: spark.sql.maxConcurrentOutputFileWriters=4
SELECT h.* FROM hot h JOIN cold c ON h.k = c.k;
