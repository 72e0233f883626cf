package io.skewscope.e2e;

import static io.skewscope.e2e.AgentPort.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.workload.SparkSubmit;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What leaves the driver, of a query in which every name and value is private. */
class ExposureIT {
  private static final String TOKEN = "private-token";
  private static final String HOT_KEY = "private_key_4711";

  private static PuppetJob driver;
  private static String query;

  @BeforeAll
  static void startDriver() throws Exception {
    SparkSubmit submit = Spark.V4_1.submit("exposure");
    Path table = submit.reports().resolveSibling("private_folder");
    driver =
        new PuppetJob(
            submit
                .conf("spark.skewscope.hotKey.sample", "true")
                .conf("spark.hadoop.fs.s3a.secret.key", "private_credential"));
    driver.start("spark.extraListeners", "");
    driver.ask(
        "sql",
        """
        INSERT OVERWRITE DIRECTORY '%s' USING parquet
        SELECT IF(id %% 10 < 7, '%s', string(id)) AS private_column, sha2(string(id), 256) AS note
        FROM range(0, 30000, 1, 2)
        """
            .formatted(table, HOT_KEY));
    driver.stop();
    query =
        """
        SELECT count(*), sum(pause(30, hash(note, name))) AS private_alias FROM parquet.`%s`
        LEFT JOIN (SELECT string(id) AS k, md5(string(id)) AS name FROM range(0, 1000, 1, 2)) ON private_column = k
        """
            .formatted(table);
  }

  @AfterEach
  void stopContext() throws IOException {
    driver.stop();
  }

  @AfterAll
  static void stopDriver() {
    driver.close();
  }

  private static void runQuery(String... settings) throws IOException {
    driver.start(settings);
    assertThat(driver.ask("sql", query)).startsWith("[[30000,");
    eventually(
        () -> assertThat(driver.stored().findings()).anyMatch(finding -> finding.hotKey() != null));
  }

  private static HttpResponse<String> get(String path, String... headers)
      throws IOException, InterruptedException {
    return Project.get(driver.port().url() + path, headers);
  }

  @Test
  void byDefaultThePortGivesNothingPrivateAway() throws Exception {
    runQuery("spark.skewscope.bind", "", "spark.skewscope.port.private", "private_typo");

    assertThat(driver.stored().toString())
        .contains("private_column", "private_folder", "private_alias", HOT_KEY)
        .doesNotContain("private_credential");
    assertThat(get("/metrics").body())
        .contains("skewscope_finding_fix", "skewscope_stage_task_time");
    for (String path :
        List.of(
            "/metrics",
            "/metrics/../report.json",
            "/",
            "/report.json",
            "/report.json?token=",
            "//report.json",
            "/%72eport.json",
            "/index.html")) {
      HttpResponse<String> answer = get(path, "X-Forwarded-For", "127.0.0.1");
      assertThat(answer.statusCode())
          .as(path)
          .isIn(path.equals("/metrics") ? Set.of(200) : Set.of(400, 403, 404));
      assertThat(answer.body() + answer.headers())
          .as(path)
          .doesNotContain("private", "SELECT", "parquet", Project.HOME.toString());
    }
  }

  @Test
  void aTokenIsAskedForEvenOnLoopbackAndIsWrittenNowhere() throws Exception {
    runQuery("spark.skewscope.token", TOKEN);

    String basic =
        "Basic " + Base64.getEncoder().encodeToString(("anyone:" + TOKEN).getBytes(UTF_8));
    for (String path : List.of("/", "/report.json")) {
      assertThat(get(path).statusCode()).isEqualTo(401);
      assertThat(get(path, "Authorization", "Bearer private").statusCode()).isEqualTo(401);
      for (String credentials : List.of("Bearer " + TOKEN, basic)) {
        assertThat(get(path, "Authorization", credentials).body())
            .contains("private_column")
            .doesNotContain(TOKEN);
      }
    }
    assertThat(get("/metrics").body()).contains("skewscope_tasks_total").doesNotContain("private");
    assertThat(driver.job().lines(TOKEN)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark.redaction.string.regex", "spark.sql.redaction.string.regex"})
  void sparksRedactionHoldsInAllThatIsWritten(String setting) throws Exception {
    int linesBefore = driver.job().lines("Skewscope").size();
    runQuery(
        setting,
        "priv[a]te_\\w+",
        "spark.app.name",
        "job of private_owner",
        "spark.skewscope.label.owner",
        "private_owner",
        "spark.skewscope.run.id",
        "private_run",
        "spark.skewscope.skew.factor",
        "private_typo");

    List<String> written = new ArrayList<>();
    for (String path : List.of("/", "/report.json", "/metrics")) {
      written.add(get(path).body());
    }
    driver.stop();
    try (Stream<Path> files = Files.walk(driver.job().submit().reports())) {
      for (Path file :
          files
              .filter(path -> path.getFileName().toString().startsWith(driver.applicationId()))
              .toList()) {
        written.add(file + Files.readString(file));
      }
    }
    written.add(driver.job().lines("Skewscope").stream().skip(linesBefore).collect(joining("\n")));

    assertThat(written)
        .hasSize(6)
        .allSatisfy(text -> assertThat(text).contains("(redacted)").doesNotContain("private_"));
  }

  @Test
  void aSampledKeyIsHiddenIfItsColumnCountsAsSecret() throws Exception {
    runQuery("spark.redaction.regex", "(?i)secret|private_col");

    assertThat(get("/report.json").body() + get("/").body())
        .contains("(redacted)")
        .doesNotContain(HOT_KEY);
  }
}
