-- The other side is aggregated by the key.
-- does: split
SELECT h.k, h.v, string(r.k) AS owner, string(r.pick) AS pick
FROM hot h JOIN (SELECT k, sum(v) + count(*) AS pick FROM cold GROUP BY k) r ON h.k = r.k;
