package io.skewscope.bench.agent;

import java.util.Collections;
import java.util.Locale;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.sql.SparkSession;

/** What the agent adds to real Spark's wall time, in pairs of runs with and without it. */
public final class JobBenchmark {
  private static final int TASKS = 10_000;
  private static final int STAGES = 10;
  private static final int WARM_UP_PAIRS = 3;

  private JobBenchmark() {}

  /** With {@code true} or {@code false} it is one of its own cold starts. */
  public static void main(String[] arguments) throws Exception {
    if (arguments[0].matches("true|false")) {
      long start = System.nanoTime();
      SparkContext context = new SparkContext(LocalAgent.conf(Boolean.parseBoolean(arguments[0])));
      System.out.println("@" + (System.nanoTime() - start) / 1e6);
      context.stop();
      return;
    }
    Pairs.compare(
        "A SparkContext's start in a new JVM",
        1,
        attached -> Pairs.inNewJvm(JobBenchmark.class, attached)[0]);
    String job = String.format(Locale.ROOT, "%,d empty tasks in %d ", TASKS, STAGES);
    Pairs.compare(job + "SQL queries", WARM_UP_PAIRS, JobBenchmark::queries);
    Pairs.compare(
        job + "RDD jobs", WARM_UP_PAIRS, attached -> rddJobs(LocalAgent.conf(attached), attached));
    // Without Spark SQL, the first extra listener is what makes Spark start the shared queue.
    Pairs.compare(
        job + "RDD jobs, with an empty listener for the agent",
        1,
        attached ->
            rddJobs(
                LocalAgent.conf(false)
                    .set("spark.extraListeners", attached ? Empty.class.getName() : ""),
                false));
  }

  /** Hears every event and does nothing. */
  public static final class Empty extends SparkListener {}

  private static double queries(boolean attached) throws InterruptedException {
    try (SparkSession spark =
        SparkSession.builder().config(LocalAgent.conf(attached)).getOrCreate()) {
      return time(
          () ->
              spark
                  .range(0, TASKS / STAGES, 1, TASKS / STAGES)
                  .write()
                  .format("noop")
                  .mode("append")
                  .save(),
          attached);
    }
  }

  private static double rddJobs(SparkConf conf, boolean attached) throws InterruptedException {
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      return time(
          () -> spark.parallelize(Collections.nCopies(TASKS / STAGES, 1), TASKS / STAGES).count(),
          attached);
    }
  }

  private static double time(Runnable stage, boolean attached) throws InterruptedException {
    System.gc();
    long start = System.nanoTime();
    for (int i = 0; i < STAGES; i++) {
      stage.run();
    }
    double millis = (System.nanoTime() - start) / 1e6;
    if (attached) {
      LocalAgent.awaitTasks(TASKS);
    }
    return millis;
  }
}
