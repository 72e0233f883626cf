package io.skewscope.testjobs.extension;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;

/**
 * Runs generated queries with the extension and without, and prints each that differs and a tally.
 *
 * <p>Arguments: two folders, of which the second is for scratch; the first seed; the number of
 * queries; and of how many queries one loses an executor.
 */
public final class GeneratedQueriesJob {
  private static final int SESSIONS = 3;

  private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();
  private final Path scratch;
  private final Notices notices;

  private GeneratedQueriesJob(Path scratch, Notices notices) {
    this.scratch = scratch;
    this.notices = notices;
  }

  public static void main(String[] arguments) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    GeneratedQueriesJob job =
        new GeneratedQueriesJob(Path.of(arguments[1]), new Notices(spark.sparkContext()));
    AtomicInteger next = new AtomicInteger(Integer.parseInt(arguments[2]));
    int end = next.get() + Integer.parseInt(arguments[3]);
    int losingEvery = Integer.parseInt(arguments[4]);
    Callable<Boolean> session =
        () -> {
          Runner runner = new Runner(spark, job.scratch);
          for (int seed = next.getAndIncrement(); seed < end; seed = next.getAndIncrement()) {
            job.compare(runner, seed, seed % losingEvery == 0);
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
    try {
      for (Future<Boolean> one : threads.invokeAll(Collections.nCopies(SESSIONS, session))) {
        one.get();
      }
      System.out.println("@tally " + new ObjectMapper().writeValueAsString(job.tally));
    } finally {
      threads.shutdownNow();
      spark.stop();
    }
  }

  private void compare(Runner runner, int seed, boolean losingExecutor) throws Exception {
    Query query = Generator.query(seed, losingExecutor);
    Runner.Outcome without;
    try {
      without = runner.run(query, false);
    } catch (Exception failure) {
      count("failed without the extension");
      System.out.println("@failed " + failure.toString().lines().findFirst() + " " + query);
      return;
    }
    Path fuse = scratch.resolve(query.name());
    if (losingExecutor) {
      Files.createFile(fuse);
    }
    String fault = "";
    try {
      Runner.Outcome with = runner.run(query, true);
      if (!with.rows().equals(without.rows())) {
        fault = with.rows().size() + " rows, not the same " + without.rows().size();
      } else if (!with.picksAgree()) {
        fault = "an owner has two picks" + (without.picksAgree() ? "" : ", also without");
      }
    } catch (Exception failure) {
      fault = failure.toString();
    }
    Set<String> did = notices.take(query.name());
    boolean acted = did.contains(Notices.SPLIT) || did.contains(Notices.RANGES);
    count("queries");
    did.forEach(this::count);
    if (acted) {
      count("acted");
    }
    if (losingExecutor && !Files.deleteIfExists(fuse)) {
      count(acted ? "acted and lost an executor" : "lost an executor");
    }
    if (!notices.take(query.name() + " without").isEmpty()) {
      fault = "it ran although it was turned off";
    }
    if (!fault.isEmpty()) {
      System.out.println("@wrong " + fault + " " + did + " " + query);
    }
  }

  private void count(String what) {
    tally.merge(what, 1, Integer::sum);
  }
}
