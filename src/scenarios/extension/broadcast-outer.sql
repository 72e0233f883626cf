-- A nested loop that keeps its broadcast side has to look at all tasks.
-- does: UNPROVEN_OPERATOR
-- guards: !ProvenOperators.streamsRowByRow
SELECT /*+ BROADCAST(b) */ b.* FROM (SELECT h.* FROM hot h JOIN cold c ON h.k = c.k) j FULL JOIN cold b ON j.v < b.v - 90;
