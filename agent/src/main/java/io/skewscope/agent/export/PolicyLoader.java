package io.skewscope.agent.export;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Threads;
import io.skewscope.core.policy.Policy;
import io.skewscope.core.policy.PolicyReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;

/** Reads the policy on a thread of its own. The engine waits for it; the job never does. */
public final class PolicyLoader implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 20;

  private final CompletableFuture<Policy> policy = new CompletableFuture<>();
  private final HadoopFolder file;
  private final Health health;
  private final Thread thread;

  public PolicyLoader(String uri, SparkConf conf, Health health) {
    this.file = new HadoopFolder(uri, conf);
    this.health = health;
    thread = Threads.daemon("policy", Component.POLICY, health, this::read);
    thread.start();
  }

  private void read() {
    try (file;
        InputStream in = file.open(".")) {
      policy.complete(PolicyReader.read(in));
    } catch (IOException | RuntimeException | Error e) {
      policy.complete(Policy.broken("it cannot be read: " + e));
    }
  }

  /**
   * The policy, after telling of its first mistake. Its labels must be on every series from the
   * start.
   */
  public Policy await() {
    Policy read = waitFor(PATIENCE_SECONDS, "it was not read within " + PATIENCE_SECONDS + " s");
    if (!read.mistakes().isEmpty()) {
      int others = read.mistakes().size() - 1;
      health.problem(
          Component.POLICY,
          "The policy %s is at fault: %s.%s"
              .formatted(
                  file,
                  read.mistakes().get(0),
                  others == 0 ? "" : " \"skewscope rules\" lists " + others + " more."));
    }
    return read;
  }

  /** Gives a read that is under way a moment, since a short job's report should have its labels. */
  @Override
  public void close() {
    waitFor(1, "the application ended before it was read");
    thread.interrupt();
  }

  private Policy waitFor(long seconds, String otherwise) {
    try {
      return policy.get(seconds, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException late) {
      // It stands as broken from here on, for every caller.
    }
    policy.complete(Policy.broken(otherwise));
    return policy.join();
  }
}
