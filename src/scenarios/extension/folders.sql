-- A write into folders sorts each task by them, which promises nothing.
-- does: split
-- into: folders
SELECT h.* FROM hot h JOIN cold c ON h.k = c.k;
