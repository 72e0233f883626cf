package io.skewscope.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.workload.SparkSubmit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An application that brings its own, older copies of the libraries that the agent uses. */
class OtherLibrariesIT {
  @Test
  void eachKeepsItsOwnVersions() throws Exception {
    String jars;
    try (Stream<Path> others = Files.list(Project.HOME.resolve("e2e/target/other-libraries"))) {
      // The agent first, where any class that it had not relocated would win.
      jars =
          Stream.concat(Stream.of(Project.AGENT_JAR), others)
              .map(Path::toString)
              .collect(joining(","));
    }
    SparkSubmit submit =
        Spark.OLDEST
            .submit("libraries")
            .conf("spark.jars", jars)
            .conf("spark.driver.userClassPathFirst", "true");
    try (PuppetJob driver = new PuppetJob(submit)) {
      driver.start();

      assertThat(driver.ask("sql", PuppetJob.HOT_JOIN)).startsWith("[[30000,");
      for (String name :
          List.of(
              "com.fasterxml.jackson.databind.ObjectMapper",
              "io.micrometer.core.instrument.Tags",
              "io.prometheus.metrics.model.registry.PrometheusRegistry")) {
        assertThat(driver.ask("origin", name)).contains("other-libraries");
      }
      assertThat(driver.port().settledReport().findings()).hasSize(1);
      assertThat(driver.port().sum("findings_total")).isEqualTo(1);
      assertThat(driver.port().sum("agent_errors_total")).isZero();
      driver.job().endInput();
      driver.job().awaitCleanExit();
    }
  }
}
