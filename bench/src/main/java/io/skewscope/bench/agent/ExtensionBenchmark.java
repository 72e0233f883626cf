package io.skewscope.bench.agent;

import io.skewscope.SkewExtension;
import io.skewscope.agent.spark.Scala;
import io.skewscope.workload.Functions;
import io.skewscope.workload.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.ToDoubleFunction;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the shapes of {@code bench/shapes} under AQE at its best and under the extension.
 *
 * <p>The properties {@code shapes}, {@code work} and {@code rounds} choose a part of it.
 */
public final class ExtensionBenchmark {
  private static final int ROUNDS = Integer.getInteger("rounds", 3);

  /**
   * What the tasks do with each joined row.
   *
   * @param threshold of skew, for AQE and for the extension
   * @param advisory the size of AQE's pieces: about four for each slot
   */
  private record Work(
      String name, int slots, int rows, String expression, String threshold, String advisory) {}

  private static final List<Work> WORKS =
      List.of(
          new Work("waiting", 8, 160_000, "pause(100, $1)", "1m", "256k"),
          new Work("computing", 2, 2_400_000, "crc32(sha2(string($1), 512))", "64m", "16m"));

  /**
   * The stages that read shuffles, added up.
   *
   * @param longest the longest of their tasks
   */
  private record Timing(double stages, double longest, double work, String result) {}

  private ExtensionBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path shapes = Path.of(arguments[0]).resolve("../../../bench/shapes").normalize();
    for (Work work : WORKS) {
      if (work.name().matches(System.getProperty("work", ".*"))) {
        compare(work, shapes);
      }
    }
  }

  private static void compare(Work work, Path shapes) throws Exception {
    Path tables = Files.createTempDirectory("skewscope-shapes");
    SparkSession plain = session(work, false);
    SparkSession extended = session(work, true);
    try {
      makeTables(work, shapes, tables, List.of(plain, extended));
      SparkSession best = session(work, false);
      makeTables(work, shapes, tables, List.of(best));
      best.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "1m");
      best.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "2.5");
      best.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", work.advisory());
      best.conf().set("spark.sql.adaptive.forceOptimizeSkewedJoin", "true");
      best.conf().set("spark.sql.execution.combineAdjacentAggregation", "false");
      System.out.printf(
          "%n%s, on %d slots: medians of %d rounds%n| Shape | AQE's stage | Extension's | Speed-up | Longest task, of AQE's | Above the floor |%n",
          work.name(), work.slots(), ROUNDS);
      for (Scenario shape : Scenario.readAll(shapes).values()) {
        String sql = shape.statements().get(0).replaceAll("work\\(([^)]*)\\)", work.expression());
        if (!shape.name().matches(System.getProperty("shapes", ".*"))) {
          continue;
        }
        if (!shape.header("skew").equals("none")) {
          compare(shape.name(), sql, work, best, extended);
        } else if (work.name().equals("computing")) {
          Pairs.compare(shape.name(), 5, with -> wallMillis(with ? extended : plain, sql, shape));
        }
      }
    } finally {
      plain.stop();
      FileUtil.fullyDelete(tables.toFile());
    }
  }

  private static void compare(
      String name, String sql, Work work, SparkSession best, SparkSession extended)
      throws TimeoutException {
    List<Timing> aqe = new ArrayList<>();
    List<Timing> ours = new ArrayList<>();
    // The first run compiles the code for both.
    time(extended, sql);
    for (int round = 0; round < ROUNDS; round++) {
      aqe.add(time(best, sql));
      ours.add(time(extended, sql));
    }
    if (!ours.stream().allMatch(one -> one.result().equals(aqe.get(0).result()))) {
      throw new IllegalStateException(name + " gave other rows");
    }
    double stage = median(ours, Timing::stages);
    double floor = Math.min(median(aqe, Timing::work), median(ours, Timing::work)) / work.slots();
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f s | %.1f s | %.2f | %.2f | %+.0f%% |%n",
        name,
        median(aqe, Timing::stages) / 1000,
        stage / 1000,
        median(aqe, Timing::stages) / stage,
        median(ours, Timing::longest) / median(aqe, Timing::longest),
        100 * (stage / floor - 1));
  }

  private static double wallMillis(SparkSession spark, String sql, Scenario shape) {
    long start = System.nanoTime();
    for (int i = 0; i < Integer.parseInt(shape.header("repeats")); i++) {
      spark.sql(sql).collectAsList();
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static Timing time(SparkSession spark, String sql) throws TimeoutException {
    Map<Integer, List<SparkListenerTaskEnd>> byStage = new HashMap<>();
    SparkListener recorder =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            if (end.taskMetrics().inputMetrics().recordsRead() == 0) {
              byStage.computeIfAbsent(end.stageId(), id -> new ArrayList<>()).add(end);
            }
          }
        };
    spark.sparkContext().addSparkListener(recorder);
    List<Row> result = spark.sql(sql).collectAsList();
    spark.sparkContext().listenerBus().waitUntilEmpty(60_000);
    spark.sparkContext().removeSparkListener(recorder);
    double stages = 0;
    for (List<SparkListenerTaskEnd> tasks : byStage.values()) {
      stages +=
          tasks.stream().mapToLong(end -> end.taskInfo().finishTime()).max().orElseThrow()
              - tasks.stream().mapToLong(end -> end.taskInfo().launchTime()).min().orElseThrow();
    }
    var millis =
        byStage.values().stream()
            .flatMap(List::stream)
            .mapToLong(end -> end.taskInfo().duration())
            .summaryStatistics();
    return new Timing(
        stages, (double) millis.getMax(), (double) millis.getSum(), result.toString());
  }

  private static double median(List<Timing> timings, ToDoubleFunction<Timing> figure) {
    return figure.applyAsDouble(
        timings.stream()
            .sorted(Comparator.comparingDouble(figure))
            .toList()
            .get(timings.size() / 2));
  }

  private static SparkSession session(Work work, boolean extended) {
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    SparkSession.Builder builder = SparkSession.builder();
    // The builder's methods return another class from Spark 4.
    Scala.call(builder, "master", "local[" + work.slots() + "]");
    if (extended) {
      Scala.call(builder, "withExtensions", new SkewExtension());
    }
    System.setProperty("spark.ui.enabled", "false");
    SparkSession spark = builder.getOrCreate();
    Functions.register(spark);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    spark.conf().set("spark.sql.files.minPartitionNum", "64");
    spark.conf().set("spark.sql.files.openCostInBytes", "64m");
    spark.conf().set("spark.skewscope.skew.threshold", work.threshold());
    return spark;
  }

  private static void makeTables(Work work, Path shapes, Path folder, List<SparkSession> sessions)
      throws IOException {
    for (Scenario table : Scenario.readAll(shapes.resolve("tables")).values()) {
      String path = folder.resolve(table.name()).toString();
      sessions
          .get(0)
          .sql(table.statements().get(0).replace("ROWS", "" + work.rows()))
          .write()
          .mode("ignore")
          .parquet(path);
      sessions.forEach(spark -> spark.read().parquet(path).createOrReplaceTempView(table.name()));
    }
  }
}
