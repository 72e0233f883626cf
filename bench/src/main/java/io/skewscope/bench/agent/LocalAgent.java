package io.skewscope.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;

/** The settings and pages of an agent on loopback. */
final class LocalAgent {
  private static final int PORT = 24937;
  private static final int MAX_POLLS = 600;

  private LocalAgent() {}

  static SparkConf conf(boolean attached) {
    return new SparkConf()
        .setMaster("local[2]")
        .setAppName("bench")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.extraListeners", attached ? "io.skewscope.SkewListener" : "")
        .set("spark.skewscope.bind", "127.0.0.1")
        .set("spark.skewscope.port", "" + PORT);
  }

  static String get(String path) throws IOException {
    try (InputStream in = URI.create("http://127.0.0.1:" + PORT + path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Waits until the metrics have a line that matches. */
  static void awaitMetric(String regex) throws InterruptedException {
    Pattern wanted = Pattern.compile("(?m)^skewscope_" + regex + "$");
    for (int poll = 0; poll < MAX_POLLS; poll++) {
      Thread.sleep(100);
      try {
        if (wanted.matcher(get("/metrics")).find()) {
          return;
        }
      } catch (IOException notListeningYet) {
        // Asked again.
      }
    }
    throw new IllegalStateException("The agent never showed " + regex);
  }

  /** It cannot reach the number if it has dropped any. */
  static void awaitTasks(long tasks) throws InterruptedException {
    awaitMetric("tasks_total\\S* " + tasks + "\\.0");
  }
}
