-- Rows tie for the first place, so each copy of the window must break the tie alike.
-- does: split
-- guards: StageRecut.breaksTies
SELECT h.k, h.v, string(r.k) AS owner, string(r.pick) AS pick
FROM hot h JOIN (SELECT k, v AS pick, row_number() OVER (PARTITION BY k ORDER BY k) AS n FROM cold) r ON h.k = r.k WHERE n = 1;
