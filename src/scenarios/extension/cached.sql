-- Spark keeps the partitions of a cached plan as they are.
-- does: PARTITIONS_ARE_HANDED_ON
-- into: cache
SELECT h.* FROM hot h JOIN cold c ON h.k = c.k;
