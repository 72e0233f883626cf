package io.skewscope.logs.parse;

import static io.skewscope.logs.parse.Json.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.skewscope.core.event.Event;
import io.skewscope.core.text.Words;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one application's log into the engine's events. */
final class EventParser {
  private static final String PREFIX = "{\"Event\":\"";
  private static final String TASK_START = "SparkListenerTaskStart";
  private static final String TASK_END = "SparkListenerTaskEnd";
  private static final byte[] OF_TASK_START = Line.marker(PREFIX + TASK_START + '"');
  private static final byte[] OF_TASK_END = Line.marker(PREFIX + TASK_END + '"');
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final long YEAR_2200 = 7_258_118_400_000L;

  private final TaskLines taskStarts = new TaskLines(false);
  private final TaskLines taskEnds = new TaskLines(true);
  private final Excerpt excerpt = new Excerpt();
  private final PlanMetrics planMetrics = new PlanMetrics();
  private final Map<Integer, String> queryOfJob = new HashMap<>();
  private final Map<String, String> errorOfLastJob = new HashMap<>();
  private String sparkVersion = "";
  private long latestTime;
  private int rolloverNumber = -1;

  /**
   * Gives null for an event that the engine has no use for.
   *
   * @throws IOException if the line is not a whole event
   */
  @Nullable Event parse(Line line) throws IOException, LimitException {
    if (line.lastByte() != '}') {
      throw new IOException("not a whole object");
    }
    try {
      Event event = parse(typeOf(line), line);
      advance(event == null ? 0 : EventTimes.of(event));
      return event;
    } catch (StreamConstraintsException e) {
      if (String.valueOf(e.getMessage()).contains("nesting")) {
        throw new LimitException(
            "is nested deeper than the limit of " + Words.count(Json.MAX_NESTING, "level"));
      }
      throw e;
    }
  }

  /** The number of the latest part of a Databricks log; -1 for any other log. */
  int rolloverNumber() {
    return rolloverNumber;
  }

  /** Time never goes back, so one absurd value would spoil every later event. */
  private void advance(long time) throws IOException {
    if (time < 0 || time > YEAR_2200) {
      throw new IOException("not a time");
    }
    latestTime = Math.max(latestTime, time);
  }

  private static String typeOf(Line line) throws IOException {
    if (line.has(OF_TASK_END, line.start())) {
      return TASK_END;
    } else if (line.has(OF_TASK_START, line.start())) {
      return TASK_START;
    }
    int start = line.start() + PREFIX.length();
    int end = line.has(PREFIX, line.start()) ? line.find('"', start) : -1;
    if (end >= 0) {
      return line.text(start, end);
    }
    try (JsonParser json = line.parser()) {
      String type = Json.textOf(json, "Event");
      if (type == null) {
        throw new IOException("not an event");
      }
      return type;
    }
  }

  private @Nullable Event parse(String type, Line line) throws IOException {
    return switch (type) {
      case TASK_START -> taskStarts.read(line);
      case TASK_END -> taskEnds.read(line);
      case "SparkListenerStageSubmitted" ->
          read(line.parser(), StageFields::new).submitted(latestTime);
      case "SparkListenerStageCompleted" -> stageCompleted(line);
      case "SparkListenerJobStart" -> jobStarted(line);
      case "SparkListenerJobEnd" -> jobEnded(line);
      case SQL + "SQLExecutionStart" -> queryWithPlan(line).started(line);
      case SQL + "SQLAdaptiveExecutionUpdate" -> queryWithPlan(line).planChanged();
      case SQL + "DriverAccumUpdates" -> query(line.parser()).driverMetrics();
      case SQL + "SQLExecutionEnd" -> queryEnded(line);
      case "SparkListenerExecutorAdded" -> application(line).executorAdded();
      case "SparkListenerExecutorRemoved" -> application(line).executorRemoved();
      case "SparkListenerEnvironmentUpdate" -> application(line).configured();
      case "SparkListenerApplicationStart" -> application(line).started(sparkVersion);
      case "SparkListenerApplicationEnd" -> application(line).ended();
      case "SparkListenerLogStart", "DBCEventLoggingListenerMetadata" -> {
        ApplicationFields start = application(line);
        sparkVersion = start.sparkVersion();
        rolloverNumber = Math.max(rolloverNumber, start.rolloverNumber());
        yield null;
      }
      default -> null;
    };
  }

  private Event stageCompleted(Line line) throws IOException {
    StageFields stage = read(excerpt.ofStageEnd(line), StageFields::new);
    if (excerpt.accumulablesStart() < excerpt.accumulablesEnd()) {
      stage.readTotals(line, excerpt.accumulablesStart(), excerpt.accumulablesEnd());
    }
    return stage.completed(latestTime);
  }

  private Event jobStarted(Line line) throws IOException {
    JobFields job = read(excerpt.ofJobStart(line), JobFields::new);
    Event.JobStarted start = job.started();
    advance(job.time());
    if (job.executionId() != null) {
      queryOfJob.put(start.jobId(), job.executionId());
    }
    return start;
  }

  private Event jobEnded(Line line) throws IOException {
    Event.JobEnded end = read(line.parser(), JobFields::new).ended(latestTime);
    String query = queryOfJob.remove(end.jobId());
    if (query != null && end.error() != null) {
      errorOfLastJob.put(query, end.error());
    } else {
      errorOfLastJob.remove(query);
    }
    return end;
  }

  private QueryFields queryWithPlan(Line line) throws IOException {
    return query(
        line.has("\"executionId\":", line.find(',', line.start()) + 1)
            ? excerpt.ofPlan(line, planMetrics)
            : line.parser());
  }

  private QueryFields query(JsonParser line) throws IOException {
    return read(line, json -> new QueryFields(json, planMetrics));
  }

  private Event queryEnded(Line line) throws IOException {
    planMetrics.forget();
    QueryFields query = query(line.parser());
    return query.ended(errorOfLastJob.remove(Long.toString(query.id())));
  }

  private static ApplicationFields application(Line line) throws IOException {
    return read(line.parser(), ApplicationFields::new);
  }
}
