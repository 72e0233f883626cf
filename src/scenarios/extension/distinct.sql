-- The other side of a semi join is made distinct.
-- does: split
SELECT h.* FROM hot h SEMI JOIN (SELECT DISTINCT k FROM cold) r ON h.k = r.k;
