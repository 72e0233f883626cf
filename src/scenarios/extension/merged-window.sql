-- AQE merges the partitions of a window, which can be cut between keys.
-- does: ranges
-- set: spark.skewscope.skew.factor=9
SELECT k, sum(v) OVER (PARTITION BY k) AS v, owner, pick FROM cold;
