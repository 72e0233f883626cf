-- What is observed below a join depends on how much of it each task reads.
-- does: UNPROVEN_OPERATOR
-- guards: Flows.observesBelowJoin
SELECT h.* FROM hot h JOIN observed o ON h.k = o.k;
