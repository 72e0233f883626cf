-- The job's function takes each partition to have all rows of its keys.
-- does: UNPROVEN_OPERATOR
-- guards: Flows.isUnproven
SELECT * FROM first_in_partition;
