package io.skewscope.bench.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;

/** What the agent adds to a job of many tiny queries, each time in a new JVM. */
public final class QueriesBenchmark {
  private static final int QUERIES = 2500;

  /** One stage of two tasks. */
  private static final String OF_A_RANGE =
      "SELECT id * 2 AS twice FROM range(0, 10, 1, 2) WHERE id % 2 = 0";

  /** A scan of two files, a shuffle, and a stage of one task after it. */
  private static final String OF_FILES =
      "SELECT id %% 3, count(*) FROM files WHERE id < %d GROUP BY 1";

  private record Cost(double wallMillis, double agentMillis) {}

  private QueriesBenchmark() {}

  /** With {@code true} or {@code false} it is one of its own runs. */
  public static void main(String[] arguments) throws Exception {
    if (arguments[0].matches("true|false")) {
      boolean attached = Boolean.parseBoolean(arguments[0]);
      try (SparkSession spark = start(attached)) {
        Cost cost = run(spark, query -> OF_A_RANGE, 0, attached);
        System.out.println("@" + cost.wallMillis() + "\n@" + cost.agentMillis());
      }
      return;
    }
    aggregateFiles();
    List<Cost> costs = new ArrayList<>();
    Pairs.compare(
        String.format(Locale.ROOT, "%,d tiny queries", QUERIES),
        0,
        attached -> {
          double[] figures = Pairs.inNewJvm(QueriesBenchmark.class, attached);
          if (attached) {
            costs.add(new Cost(figures[0], figures[1]));
          }
          return figures[0];
        });
    print(
        "Each tiny query, by the median run",
        new Cost(
            Meter.median(costs.stream().mapToDouble(Cost::wallMillis)),
            Meter.median(costs.stream().mapToDouble(Cost::agentMillis))));
  }

  private static void aggregateFiles() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("skewscope-bench");
    try (SparkSession spark = start(true)) {
      spark.range(0, 10_000, 1, 2).write().mode("overwrite").parquet(folder.toString());
      spark.read().parquet(folder.toString()).createOrReplaceTempView("files");
      print(
          "Each aggregation of two files",
          run(spark, query -> OF_FILES.formatted(query + 1), 2, true));
    } finally {
      JavaUtils.deleteRecursively(folder.toFile());
    }
  }

  private static SparkSession start(boolean attached) {
    return SparkSession.builder().config(LocalAgent.conf(attached)).getOrCreate();
  }

  private static Cost run(
      SparkSession spark, IntFunction<String> sql, int queriesBefore, boolean attached)
      throws InterruptedException {
    System.gc();
    long before = Meter.agentCpuNanos();
    long start = System.nanoTime();
    for (int query = 0; query < QUERIES; query++) {
      spark.sql(sql.apply(query)).collectAsList();
    }
    double millis = (System.nanoTime() - start) / 1e6;
    if (attached) {
      LocalAgent.awaitMetric("queries_total\\S* " + (QUERIES + queriesBefore) + "\\.0");
      LocalAgent.awaitMetric("agent_events_dropped_total\\S* 0\\.0");
    }
    return new Cost(millis, (Meter.agentCpuNanos() - before) / 1e6);
  }

  private static void print(String title, Cost cost) {
    System.out.printf(
        Locale.ROOT,
        "%n%s: %.1f ms, and %.2f ms of the agent's CPU (%.1f%% of the time)%n",
        title,
        cost.wallMillis() / QUERIES,
        cost.agentMillis() / QUERIES,
        100 * cost.agentMillis() / cost.wallMillis());
  }
}
