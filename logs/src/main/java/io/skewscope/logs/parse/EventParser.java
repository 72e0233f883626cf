package io.skewscope.logs.parse;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.skewscope.core.event.CountsChoice;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Recut;
import io.skewscope.core.text.Words;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one application's log into the engine's events. */
final class EventParser {
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final long YEAR_2200 = 7_258_118_400_000L;

  private final CountsChoice countsChoice = new CountsChoice();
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
    try {
      Event event = parse(typeOf(line), line);
      advance(event instanceof Event.Timed timed ? timed.time() : 0);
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

  /** Spark writes it first, so this seldom reads far. */
  private static String typeOf(Line line) throws IOException {
    try (Json json = line.parser()) {
      for (String field = json.firstField(); field != null; field = json.fieldAfter()) {
        if (field.equals("Event") && json.hasToken(JsonToken.VALUE_STRING)) {
          return json.getText();
        }
      }
    }
    throw new IOException("not an event");
  }

  private @Nullable Event parse(String type, Line line) throws IOException {
    return switch (type) {
      case "SparkListenerTaskStart" -> task(line).started();
      case "SparkListenerTaskEnd" -> task(line).ended();
      case "SparkListenerStageSubmitted" -> line.read(StageFields::new).submitted(latestTime);
      case "SparkListenerStageCompleted" -> line.read(StageFields::new).completed(latestTime);
      case "SparkListenerJobStart" -> jobStarted(line);
      case "SparkListenerJobEnd" -> jobEnded(line);
      case SQL + "SQLExecutionStart" -> line.read(QueryFields::new).started(line);
      case SQL + "SQLAdaptiveExecutionUpdate" -> line.read(QueryFields::new).planChanged();
      case SQL + "DriverAccumUpdates" -> line.read(QueryFields::new).driverMetrics();
      case SQL + "SQLExecutionEnd" -> queryEnded(line);
      case Recut.SPARK_EVENT -> line.read(RecutFields::read);
      case "SparkListenerExecutorAdded" -> application(line).executorAdded();
      case "SparkListenerExecutorRemoved" -> application(line).executorRemoved();
      case "SparkListenerEnvironmentUpdate" -> application(line).configured();
      case "SparkListenerApplicationStart" -> application(line).started(sparkVersion);
      case "SparkListenerApplicationEnd" -> application(line).ended();
      case "SparkListenerLogStart", "DBCEventLoggingListenerMetadata" -> {
        ApplicationFields start = application(line);
        sparkVersion = start.sparkVersion;
        rolloverNumber = Math.max(rolloverNumber, start.rolloverNumber);
        yield null;
      }
      default -> {
        // It is of no use, but if it is torn it has swallowed the next event.
        line.read(Json::skipChildren);
        yield null;
      }
    };
  }

  private TaskFields task(Line line) throws IOException {
    return line.read(json -> new TaskFields(json, countsChoice));
  }

  private Event jobStarted(Line line) throws IOException {
    JobFields job = line.read(JobFields::new);
    advance(job.time);
    if (job.executionId != null) {
      queryOfJob.put(job.id, job.executionId);
    }
    return new Event.JobStarted(job.id, job.stageIds, job.executionId != null);
  }

  private Event jobEnded(Line line) throws IOException {
    JobFields job = line.read(JobFields::new);
    String query = queryOfJob.remove(job.id);
    if (query != null && job.error != null) {
      errorOfLastJob.put(query, job.error);
    } else {
      errorOfLastJob.remove(query);
    }
    return new Event.JobEnded(job.time > 0 ? job.time : latestTime, job.id, job.error);
  }

  private Event queryEnded(Line line) throws IOException {
    QueryFields query = line.read(QueryFields::new);
    return query.ended(errorOfLastJob.remove(Long.toString(query.id)));
  }

  private static ApplicationFields application(Line line) throws IOException {
    return line.read(ApplicationFields::new);
  }
}
