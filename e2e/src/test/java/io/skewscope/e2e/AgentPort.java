package io.skewscope.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.skewscope.core.report.Report;
import io.skewscope.core.report.ReportJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** What a running agent serves. */
record AgentPort(String url) {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Waits for the assertions to hold, also while the port is not yet open. */
  static void eventually(ThrowingRunnable assertions) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptions()
        .untilAsserted(assertions);
  }

  Report report() throws IOException, InterruptedException {
    return ReportJson.read(
        new ByteArrayInputStream(Project.get(url + "/report.json").body().getBytes(UTF_8)));
  }

  /** The first report that has seen everything up to now. */
  Report settledReport() throws IOException, InterruptedException {
    Instant now = Instant.now();
    eventually(() -> assertThat(report().application().asOf()).isAfter(now));
    return report();
  }

  /** Each series with its labels, and its value. */
  Map<String, Double> series() throws IOException, InterruptedException {
    return Project.get(url + "/metrics")
        .body()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .collect(
            Collectors.toMap(
                line -> line.substring(0, line.lastIndexOf(' ')),
                line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
  }

  /** The sum of the series whose name and labels contain all of these parts. */
  double sum(String... parts) throws IOException, InterruptedException {
    return series().entrySet().stream()
        .filter(series -> Stream.of(parts).allMatch(series.getKey()::contains))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  Socket connect() throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort());
  }

  void assertClosed() {
    assertThatThrownBy(() -> connect().close()).isInstanceOf(ConnectException.class);
  }
}
