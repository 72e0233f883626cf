-- Code that takes the rows as an RDD may expect each key in one partition.
-- does: nothing
-- into: rdd
SELECT h.* FROM hot h JOIN cold c ON h.k = c.k;
