package io.skewscope.logs.parse;

import static io.skewscope.logs.Logs.LINES;
import static io.skewscope.logs.Logs.TASKS;
import static io.skewscope.logs.Logs.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewscope.core.config.policy.Policy;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.TaskMetrics;
import io.skewscope.core.event.TaskOutcome;
import io.skewscope.logs.Logs;
import io.skewscope.logs.replay.Replay;
import io.skewscope.logs.source.LogException;
import io.skewscope.logs.source.LogSource;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogReaderTest {
  private static final String START = LINES.get(0) + "\n";
  private static final String QUERY =
      "{\"Event\":\"org.apache.spark.sql.execution.ui.SparkListener";

  private static <T> List<T> only(Class<T> type, String log) throws LogException {
    return Logs.events(log).stream().filter(type::isInstance).map(type::cast).toList();
  }

  private static String taskEnd(String reason, String accumulables, String metrics) {
    return "{\"Event\":\"SparkListenerTaskEnd\",\"Stage ID\":1,\"Task End Reason\":{\"Reason\":"
        + reason
        + "},\"Task Info\":{\"Task ID\":7,\"Index\":3,\"Launch Time\":1000,\"Finish Time\":2000,"
        + "\"Accumulables\":["
        + accumulables
        + "]}"
        + metrics
        + "}\n";
  }

  private static List<String> pairs(OperatorCounts counts) {
    return IntStream.range(0, counts.size())
        .mapToObj(i -> counts.id(i) + "=" + counts.value(i))
        .toList();
  }

  @Test
  void readsWhatTheExtensionDidAlsoFromANewerVersion() throws LogException {
    String line =
        """
        {"Event":"io.skewscope.SparkListenerRecut","recut":{"executionId":4,"metricIds":[7,9],\
        "applied":true,"left":{"kind":"NEWER","operator":"Window"},"newer":[1],"largest":{"formerTask":1,\
        "firstTask":2,"tasks":3,"bytes":40,"mostBytes":15,"rereadBytes":5,"split":true}}}
        """;

    assertThat(only(Recut.class, START + line))
        .containsExactly(
            new Recut(
                4,
                List.of(7L, 9L),
                true,
                Obstacle.Kind.UNKNOWN.at("Window"),
                new Recut.Pieces(1, 2, 3, 40, 15, 5, true)));
  }

  @Test
  void readsATasksMetricsAndOnlyTheWantedAccumulables() throws LogException {
    String line =
        taskEnd(
            "\"Success\"",
            """
            {"ID":1,"Name":"number of output rows","Update":"5","Value":"50"},\
            {"ID":2,"Name":"odd ]},\\"Task {\\"ID\\":","Update":[{"Block ID":"a"}]},\
            {"ID":3,"Update":9},{"ID":4,"Name":"records read","Update":6},\
            {"ID":5,"Name":"data size total","Update":"8"},{"ID":6,"Name":"duration","Update":"7"}""",
            """
            ,"Task Metrics":{"Executor Deserialize Time":1,"Executor CPU Time":2000000,\
            "JVM GC Time":3,"Disk Bytes Spilled":9,"Shuffle Read Metrics":{"Fetch Wait Time":4,\
            "Remote Bytes Read":2,"Local Bytes Read":3,"Total Records Read":6},\
            "Input Metrics":{"Bytes Read":7,"Records Read":8}}""");
    Event.TaskEnded end = only(Event.TaskEnded.class, line).get(0);
    assertThat(end.metrics()).isEqualTo(new TaskMetrics(1, 2, 3, 4, 5, 6, 7, 8, 9));
    assertThat(end.task().partition()).isEqualTo(3);
    assertThat(pairs(end.counts())).containsExactly("1=5", "4=6");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OUT_OF_MEMORY|'\"ExceptionFailure\",\"Class Name\":\"java.lang.OutOfMemoryError\"'",
        "EXECUTOR_LOST|'\"ExecutorLostFailure\",\"Loss Reason\":\"gone\"'",
        "EXECUTOR_TAKEN|'\"ExecutorLostFailure\",\"Exit Caused By App\":false'",
        "EXECUTOR_OUT_OF_MEMORY|'\"ExecutorLostFailure\",\"Loss Reason\":\"OOMKilled\"'",
        "FETCH_FAILED|'\"FetchFailed\"'",
        "KILLED|'\"TaskKilled\"'",
        "RESUBMITTED|'\"Resubmitted\"'"
      })
  void tellsHowATaskFailed(TaskOutcome outcome, String reason) throws LogException {
    Event.TaskEnded end = only(Event.TaskEnded.class, taskEnd(reason, "", "")).get(0);
    assertThat(end.outcome()).isEqualTo(outcome);
    assertThat(end.metrics()).isEqualTo(TaskMetrics.NONE);
  }

  @Test
  void inOldLogsAQueryFailsWithItsLastJob() throws LogException {
    String log =
        """
        {"Event":"SparkListenerJobStart","Job ID":0,"Properties":{"spark.sql.execution.id":"4"}}
        {"Event":"SparkListenerJobEnd","Job ID":0,"Job Result":{"Result":"JobFailed","Exception":{"Message":"boom"}}}
        """
            + QUERY
            + "SQLExecutionEnd\",\"executionId\":4,\"time\":9%s}";
    assertThat(only(Event.QueryEnded.class, log.replace("%s", "")))
        .containsExactly(new Event.QueryEnded(9, 4, "boom"));
    assertThat(only(Event.QueryEnded.class, log.replace("%s", ",\"errorMessage\":\"\"")))
        .containsExactly(new Event.QueryEnded(9, 4, null));
  }

  @Test
  void reportsABrokenLineAndReadsOn() throws LogException {
    List<String> lines = new ArrayList<>(LINES);
    lines.add(9, "{\"Event\":\"SparkListenerTaskEnd\",\"Stage ID\":}");
    String log = Logs.join(lines) + "{\"Event\":\"Spark";
    assertThat(only(Event.TaskEnded.class, log)).hasSize(TASKS);
    assertThat(only(Event.EventsLost.class, log)).containsExactly(new Event.EventsLost(1));
    assertThat(only(Event.LogCutOff.class, log)).hasSize(1);
    assertThat(only(Event.Problem.class, log))
        .extracting(Event.Problem::message)
        .containsExactlyInAnyOrder(
            "Skipped 1 broken line of the log, at line 10.",
            "Line " + (lines.size() + 1) + " of the log is cut off.");
  }

  @Test
  void anAbsurdTimeIsABrokenLine() throws LogException {
    String end =
        "{\"Event\":\"SparkListenerApplicationEnd\",\"Timestamp\":" + Long.MAX_VALUE + "}\n";
    assertThat(only(Event.ApplicationEnded.class, START + end)).isEmpty();
    assertThat(only(Event.EventsLost.class, START + end))
        .as("that line, and the application's start")
        .hasSize(2);
  }

  @Test
  void doesNotMixTwoApplications() throws LogException {
    assertThat(only(Event.TaskEnded.class, TEXT + TEXT)).hasSize(TASKS);
    assertThat(only(Event.Problem.class, TEXT + TEXT).get(0).message())
        .contains("second application");
  }

  @Test
  void readsAStringOfOverTwentyMillionCharacters() throws LogException {
    String line =
        QUERY
            + "SQLExecutionStart\",\"executionId\":1,\"description\":\""
            + "x".repeat(21_000_000)
            + "\"}";
    assertThat(only(Event.QueryStarted.class, START + line).get(0).description().length())
        .isEqualTo(21_000_000);
  }

  @Test
  void knowsALogWhoseLongFirstLineEndsWithItsType() throws LogException {
    String line =
        "{\"Spark Properties\":{\"a\":\"%s\"},\"Event\":\"SparkListenerEnvironmentUpdate\"}\n";
    assertThat(only(Event.Configured.class, line.formatted("x".repeat(100_000)))).hasSize(1);
  }

  @Test
  void refusesAnEndlessLine() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 0;
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) 0);
            return length;
          }
        };
    LogSource log =
        LogSource.of(
            "log",
            new SequenceInputStream(new ByteArrayInputStream(START.getBytes(UTF_8)), endless));
    assertThatThrownBy(() -> LogReader.read(log, event -> {}))
        .hasMessage("log: line 2 of the log is longer than the limit of 256 MiB");
  }

  @Test
  void readsEachVersionOfAListOfMetrics() throws LogException {
    String update =
        QUERY
            + "SQLAdaptiveExecutionUpdate\",\"executionId\":1,\"physicalPlanDescription\":\"\",\"sparkPlanInfo\":"
            + "{\"nodeName\":\"Sort\",\"metrics\":[{\"name\":\"a\",\"accumulatorId\":1,\"metricType\":\"sum\"}%s]}}\n";
    String metric = ",{\"name\":\"%s\",\"accumulatorId\":2,\"metricType\":\"sum\"}";
    String log =
        Stream.of(
                "",
                "",
                metric.formatted("rows in"),
                metric.formatted("rats in"),
                metric.formatted("]}"),
                metric.formatted("größe"),
                metric.formatted("a \\\"b\\\""),
                metric.formatted("c").replace("}", ",\"experimental\":false}"),
                ",{\"accumulatorId\":3,\"name\":\"b\"}",
                "")
            .map(more -> update.replace("%s", more))
            .collect(joining());

    assertThat(only(Event.PlanChanged.class, log))
        .extracting(change -> change.plan().metrics())
        .containsExactly(
            Map.of("a", 1L),
            Map.of("a", 1L),
            Map.of("a", 1L, "rows in", 2L),
            Map.of("a", 1L, "rats in", 2L),
            Map.of("a", 1L, "]}", 2L),
            Map.of("a", 1L, "größe", 2L),
            Map.of("a", 1L, "a \"b\"", 2L),
            Map.of("a", 1L, "c", 2L),
            Map.of("a", 1L, "b", 3L),
            Map.of("a", 1L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"spark.sql.execution.id":"4"}                       | true
          {"a":"b","spark.sql.execution.id":"4","c":"d"}       | true
          {"spark.sql.execution.id":4,"c":"d"}                 | true
          {"spark.sql.execution.id":"4"},"More":{"c":"d"}      | true
          {"spark.sql.execution.root.id":"4"}                  | false
          {"a":"\\"spark.sql.execution.id\\":\\"4\\""}         | false
          {"\\"spark.sql.execution.id":"4"}                    | false
          {}                                                   | false
          """)
  void tellsFromAJobsPropertiesWhetherItIsPartOfAQuery(String properties, boolean partOfQuery)
      throws LogException {
    String log =
        "{\"Event\":\"SparkListenerJobStart\",\"Job ID\":2,\"Stage Infos\":[{\"Stage ID\":5}],\"Stage IDs\":[5,6],\"Properties\":"
            + properties
            + "}\n";

    assertThat(only(Event.JobStarted.class, log))
        .containsExactly(new Event.JobStarted(2, List.of(5, 6), partOfQuery));
  }

  @ParameterizedTest
  @CsvSource({
    "SparkListenerJobStart, spark.app.name",
    "SparkListenerStageCompleted, internal.metrics"
  })
  void anEventThatATornLineSwallowsIsReportedAsLost(String event, String tornAt)
      throws LogException {
    String torn = LINES.stream().filter(line -> line.contains(event)).findFirst().orElseThrow();
    String next =
        LINES.stream().filter(line -> line.contains("StageSubmitted")).findFirst().orElseThrow();
    String log = START + torn.substring(0, torn.indexOf(tornAt)) + next + "\n";

    assertThat(only(Event.Problem.class, log))
        .extracting(Event.Problem::message)
        .contains("Skipped 1 broken line of the log, at line 2.");
  }

  private static String planOfDepth(int depth) {
    return QUERY
        + "SQLExecutionStart\",\"executionId\":1,\"time\":1,\"sparkPlanInfo\":"
        + "{\"nodeName\":\"Project\",\"children\":[".repeat(depth)
        + "]}".repeat(depth)
        + "}";
  }

  @Test
  void readsADeepPlanAndRefusesOnePastTheLimit() throws LogException {
    assertThat(
            Replay.report(Logs.source(planOfDepth(4999)), Map.of(), Policy.NONE)
                .queries()
                .get(0)
                .plan())
        .startsWith("Project");
    assertThatThrownBy(() -> Logs.events(planOfDepth(5001)))
        .hasMessage("log: line 1 of the log is nested deeper than the limit of 10,000 levels");
  }
}
