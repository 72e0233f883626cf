package io.skewscope.testjobs.extension;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Makes a query from a seed: joins of skewed and even inputs, with other steps all round them. */
final class Generator {
  /** Steps whose rows are the same in every run. */
  private static final List<String> STEPS =
      List.of(
          "SELECT * FROM (IN) WHERE v % 5 != 1",
          "SELECT k, v + 1 AS v, owner, pick FROM (IN)",
          "SELECT k, twice(v) AS v, owner, pick FROM (IN)",
          "SELECT k, explode(array(v, -v)) AS v, owner, pick FROM (IN)",
          "SELECT * FROM (IN) WHERE v <= (SELECT max(v) - 3 FROM hot)",
          "SELECT * FROM (IN) a WHERE v < 9 OR EXISTS (SELECT 1 FROM cold b WHERE b.k = a.k)",
          "SELECT * FROM (IN) WHERE k NOT IN (SELECT v FROM cold WHERE v % 4 = 0)",
          "SELECT /*+ REPARTITION(k) */ * FROM (IN)",
          "SELECT /*+ REPARTITION(4, k) */ * FROM (IN)",
          "SELECT /*+ REBALANCE(k) */ * FROM (IN)",
          "SELECT /*+ COALESCE(2) */ * FROM (IN)",
          "SELECT * FROM (IN) SORT BY k, v",
          "SELECT v % 3 AS k, count(*) + sum(k) AS v, NONE FROM (IN) GROUP BY v % 3",
          "SELECT k, sum(v) AS v, NONE FROM (IN) GROUP BY ROLLUP(k)",
          "SELECT k, v, NONE FROM (IN) ORDER BY v, k LIMIT 40",
          "SELECT k, v, NONE FROM (SELECT k, v FROM (IN) INTERSECT SELECT k, v FROM hot)");

  /** The same, for those that need a key's rows together. AQE splits no join that has one. */
  private static final List<String> STEPS_BY_KEY =
      List.of(
          "SELECT k, sum(v) AS v, NONE FROM (IN) GROUP BY k",
          "SELECT k, count(*) + max(v) AS v, NONE FROM (IN) GROUP BY k HAVING min(v) < 90",
          "SELECT k, length(max(string(v))) + 0L AS v, NONE FROM (IN) GROUP BY k",
          "SELECT k, bigint(avg(CAST(v AS DECIMAL(18, 2)))) AS v, NONE FROM (IN) GROUP BY k",
          "SELECT k, count(DISTINCT v) AS v, NONE FROM (IN) GROUP BY k",
          "SELECT k, 1L AS v, NONE FROM (SELECT DISTINCT k FROM (IN))",
          "SELECT k, v, NONE FROM (SELECT k, v, rank() OVER (PARTITION BY k ORDER BY v % 4) AS n FROM (IN)) WHERE n = 1",
          "SELECT k, v, NONE FROM (SELECT k, v, row_number() OVER (PARTITION BY k ORDER BY v DESC) AS n FROM (IN)) WHERE n = 1",
          "SELECT k, sum(v) OVER (PARTITION BY k ORDER BY v) AS v, NONE FROM (IN)",
          "SELECT k, lag(v, 1, 0L) OVER (PARTITION BY k ORDER BY v) AS v, NONE FROM (IN)");

  /** Steps that leave Spark a choice, mostly by the order in which blocks arrive. */
  private static final List<String> CHOICES =
      List.of(
          "SELECT k, 1L AS v, OWNER, string(v) AS pick FROM (SELECT k, v, row_number() OVER (PARTITION BY k ORDER BY k) AS n FROM (IN)) WHERE n = 1",
          "SELECT k, t AS v, OWNER, string(d) AS pick FROM (SELECT k, v % 2 AS t, v / 7 AS d, row_number() OVER (PARTITION BY k ORDER BY v % 2) AS n FROM (IN)) WHERE n = 1",
          "SELECT k, 1L AS v, OWNER, string(first(v)) AS pick FROM (IN) GROUP BY k",
          "SELECT k, 1L AS v, OWNER, string(collect_list(v)) AS pick FROM (IN) GROUP BY k",
          "SELECT k, 1L AS v, OWNER, string(sum(pow(-9.7D, v % 19))) AS pick FROM (IN) GROUP BY k",
          "SELECT k, 1L AS v, OWNER, string(max_by(v, v % 2)) AS pick FROM (IN) GROUP BY k",
          "SELECT k, v, OWNER, uuid() AS pick FROM (SELECT k, max(v) AS v FROM (IN) GROUP BY k)",
          "SELECT k, v, OWNER, string(rand(1)) AS pick FROM (SELECT k, max(v) AS v FROM (IN) GROUP BY k)",
          "SELECT k, v, OWNER, string(noise(v)) AS pick FROM (SELECT k, max(v) AS v FROM (IN) GROUP BY k)",
          "SELECT k, v, OWNER, string(monotonically_increasing_id()) AS pick FROM (SELECT k, max(v) AS v FROM (IN) GROUP BY k)");

  private static final String ANY_JOIN = "INNER CROSS LEFT RIGHT FULL SEMI ANTI";

  private final SplittableRandom random;
  private final String name;
  private final List<String> before = new ArrayList<>();
  private final List<String> after = new ArrayList<>();
  private int hotInputs;
  private int owners;

  private Generator(int seed) {
    random = new SplittableRandom(seed);
    name = "seed_" + seed;
  }

  /** With {@code losingExecutor}, a late task of its first join ends its executor. */
  static Query query(int seed, boolean losingExecutor) {
    return new Generator(seed).query(losingExecutor);
  }

  private Query query(boolean losingExecutor) {
    String sql = joinWith(chance(15) ? step(hot()) : hot());
    if (losingExecutor) {
      sql = "SELECT k, crash('%s', v) AS v, owner, pick FROM (%s)".formatted(name, sql);
    }
    for (int joins = 0; joins < 2 && chance(25); joins++) {
      sql = joinWith(sql);
    }
    if (chance(12)) {
      // The same text twice makes Spark reuse its exchanges.
      sql = "(%s) UNION ALL (%s)".formatted(sql, owners == 0 && chance(50) ? sql : joinWith(hot()));
    }
    if (chance(8)) {
      sql = cached(sql);
    }
    for (int steps = 0; steps < 2 && chance(35); steps++) {
      sql = step(sql);
    }
    Query.Consumer consumer = chance(4) ? Query.Consumer.FOLDERS : Query.Consumer.COLLECT;
    return new Query(name, settings(), before, sql, consumer, after);
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.sql.shuffle.partitions", oneOf(List.of("3", "4", "6")));
    settings.put("spark.sql.adaptive.coalescePartitions.enabled", "" + chance(80));
    settings.put("spark.sql.adaptive.coalescePartitions.minPartitionSize", chance(50) ? "1m" : "1");
    settings.put("spark.sql.optimizer.canChangeCachedPlanOutputPartitioning", "" + chance(60));
    settings.put("spark.sql.adaptive.localShuffleReader.enabled", "" + chance(40));
    settings.put("spark.sql.adaptive.autoBroadcastJoinThreshold", chance(10) ? "1500" : "-1");
    if (chance(15)) {
      settings.put("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "500");
      settings.put("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "1.5");
      settings.put("spark.sql.adaptive.advisoryPartitionSizeInBytes", "2500");
      settings.put("spark.sql.adaptive.forceOptimizeSkewedJoin", "" + chance(50));
    }
    if (chance(5)) {
      settings.put("spark.sql.codegen.wholeStage", "true");
      settings.put("spark.sql.codegen.factoryMode", "FALLBACK");
    }
    return settings;
  }

  private String hot() {
    hotInputs++;
    return "SELECT * FROM " + oneOf(List.of("hot", "hot", "hot_nulls", "two_hot"));
  }

  private String otherSide() {
    String sql = hotInputs < 2 && chance(10) ? hot() : "SELECT * FROM cold";
    if (chance(10)) {
      sql = join(sql, "SELECT * FROM cold", ANY_JOIN);
    }
    if (chance(15)) {
      sql = step(sql);
    }
    int kind = random.nextInt(100);
    sql = kind < 45 ? fill(oneOf(STEPS_BY_KEY), sql) : kind < 70 ? fill(oneOf(CHOICES), sql) : sql;
    return chance(3) ? cached(sql) : sql;
  }

  private String joinWith(String skewed) {
    // Most have a type that lets the skewed side be split.
    return chance(70)
        ? join(skewed, otherSide(), chance(25) ? ANY_JOIN : "INNER LEFT SEMI ANTI")
        : join(otherSide(), skewed, chance(25) ? ANY_JOIN : "INNER RIGHT");
  }

  private String join(String left, String right, String types) {
    String type = oneOf(List.of(types.split(" ")));
    String hint =
        chance(75)
            ? ""
            : "/*+ %s(%s) */"
                .formatted(
                    oneOf(List.of("SHUFFLE_HASH", "SHUFFLE_HASH", "BROADCAST")),
                    oneOf(List.of("l", "r")));
    String condition =
        oneOf(List.of("l.k = r.k", "l.k = r.k", "l.k = r.k", "l.k = r.k", "l.k <=> r.k"))
            + (chance(30) ? oneOf(List.of(" AND l.v > r.v", " AND (l.v + r.v) % 3 = 0")) : "");
    String columns =
        type.matches("SEMI|ANTI")
            ? "l.*"
            : (type.equals("FULL") ? "coalesce(l.k, r.k)" : type.equals("RIGHT") ? "r.k" : "l.k")
                + " AS k, pmod(coalesce(l.v, -1) * 31 + coalesce(r.v, -2), 1000) AS v,"
                + " coalesce(r.owner, l.owner) AS owner, if(r.owner IS NULL, l.pick, r.pick) AS pick";
    return "SELECT %s %s FROM (%s) l %s JOIN (%s) r ON %s"
        .formatted(hint, columns, left, type, right, condition);
  }

  private String step(String input) {
    return fill(oneOf(chance(65) ? STEPS : chance(75) ? STEPS_BY_KEY : CHOICES), input);
  }

  private String cached(String sql) {
    // All sessions share the cache, so each entry has a plan of its own.
    String view = name + "_" + before.size();
    before.add("CACHE LAZY TABLE %s AS SELECT *, '%1$s' AS tag FROM (%s)".formatted(view, sql));
    after.add(0, "DROP VIEW " + view);
    return "SELECT k, v, owner, pick FROM " + view;
  }

  private String fill(String step, String input) {
    String owner = "concat('%d/', coalesce(k, -1)) AS owner";
    return step.replace("NONE", "string(NULL) AS owner, string(NULL) AS pick")
        .replace("OWNER", step.contains("OWNER") ? owner.formatted(owners++) : "")
        .replace("(IN)", "(" + input + ")");
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
