-- The job sorts within partitions, so that each key is in order in one file.
-- does: UNPROVEN_OPERATOR
-- guards: Flows.isJobsOwnSort
-- into: files
SELECT h.* FROM hot h JOIN cold c ON h.k = c.k SORT BY k, v;
