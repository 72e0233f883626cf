package io.skewscope.workload;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/**
 * SQL functions that stand in for slow code and sick machines, at the same pace on any hardware.
 */
public final class Functions {
  /** Waiting that a thread still owes; sleeps shorter than a few milliseconds overshoot. */
  private static final ThreadLocal<long[]> OWED_NANOS = ThreadLocal.withInitial(() -> new long[1]);

  private static final long LEAST_SLEEP_NANOS = 5_000_000;

  private Functions() {}

  public static void register(SparkSession spark) {
    timed(spark, "pause", Functions::pause);
    timed(spark, "spin", micros -> repeatFor(micros, () -> {}));
    timed(spark, "collect_garbage", micros -> repeatFor(micros, System::gc));
    timed(spark, "freeze_other_executors", Functions::freezeOtherExecutors);
    spark
        .udf()
        .register(
            "executor_id", (UDF0<String>) () -> SparkEnv.get().executorId(), DataTypes.StringType);
    spark
        .udf()
        .register(
            "crash_above",
            (UDF2<Integer, Integer, Integer>) Functions::crashAbove,
            DataTypes.IntegerType);
    spark
        .udf()
        .register(
            "task_attempt",
            (UDF1<Long, Integer>) row -> TaskContext.get().attemptNumber(),
            DataTypes.IntegerType);
    spark
        .udf()
        .register(
            "stage_attempt",
            (UDF1<Long, Integer>) row -> TaskContext.get().stageAttemptNumber(),
            DataTypes.IntegerType);
  }

  private interface Delay extends Serializable {
    void last(long micros) throws Exception;
  }

  /** Registers {@code name(microseconds, value)}, which takes that long and returns the value. */
  private static void timed(SparkSession spark, String name, Delay delay) {
    UDF2<Number, Number, Long> function =
        (micros, value) -> {
          if (micros.longValue() > 0) {
            delay.last(micros.longValue());
          }
          return value == null ? 0 : value.longValue();
        };
    spark.udf().register(name, function, DataTypes.LongType);
  }

  private static void pause(long micros) throws InterruptedException {
    long[] owed = OWED_NANOS.get();
    owed[0] += micros * 1000;
    if (owed[0] >= LEAST_SLEEP_NANOS) {
      long start = System.nanoTime();
      TimeUnit.NANOSECONDS.sleep(owed[0]);
      owed[0] = Math.max(-LEAST_SLEEP_NANOS, owed[0] - (System.nanoTime() - start));
    }
  }

  private static void repeatFor(long micros, Runnable work) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < micros * 1000) {
      work.run();
    }
  }

  /** Dies without a word, as when the kernel ends a process that has outgrown its container. */
  private static int crashAbove(int limit, int value) {
    if (value > limit) {
      Runtime.getRuntime().halt(137);
    }
    return value;
  }

  /** Suspends this application's other executors, which its driver started, and returns at once. */
  private static void freezeOtherExecutors(long micros) throws IOException, InterruptedException {
    ProcessHandle self = ProcessHandle.current();
    String others =
        self.parent().stream()
            .flatMap(ProcessHandle::children)
            .filter(process -> process.pid() != self.pid())
            .filter(
                process ->
                    process
                        .info()
                        .commandLine()
                        .orElse("")
                        .contains("CoarseGrainedExecutorBackend"))
            .map(process -> Long.toString(process.pid()))
            .collect(joining(" "));
    new ProcessBuilder(
            "sh",
            "-c",
            "kill -STOP %1$s; sleep %2$d; kill -CONT %1$s".formatted(others, micros / 1_000_000))
        .start();
    Thread.sleep(100);
  }
}
