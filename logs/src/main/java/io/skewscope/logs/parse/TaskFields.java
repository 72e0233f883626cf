package io.skewscope.logs.parse;

import static io.skewscope.logs.parse.Json.fieldAfter;
import static io.skewscope.logs.parse.Json.firstField;

import com.fasterxml.jackson.core.JsonParser;
import io.skewscope.core.event.CountsChoice;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.TaskAttempt;
import io.skewscope.core.event.TaskMetrics;
import io.skewscope.core.event.TaskOutcome;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a task's start or end. */
final class TaskFields {
  static final String REASON = "Task End Reason";
  static final String ACCUMULABLES = "Accumulables";

  private final long[] numbers = TaskField.newNumbers();
  private String executor = "";
  private String host = "";
  private TaskOutcome outcome;
  private @Nullable String error;
  private OperatorCounts counts = OperatorCounts.NONE;

  /** For a {@link Layout} to fill. */
  TaskFields(TaskOutcome outcome) {
    this.outcome = outcome;
  }

  TaskFields(JsonParser json) throws IOException {
    this(TaskOutcome.FAILED);
    read(json, "");
    Json.require(isWhole(), json, "stage, task or launch time");
  }

  private void read(JsonParser json, String object) throws IOException {
    Map<String, TaskField> fields = TaskField.of(object);
    for (String name = firstField(json); name != null; name = fieldAfter(json)) {
      TaskField field = fields.get(name);
      if (field != null) {
        switch (field.type) {
          case INT -> set(field, json.getIntValue());
          case LONG -> set(field, json.getLongValue());
          case TEXT -> set(field, Json.text(json));
        }
      } else if (name.equals(REASON)) {
        readReason(json);
      } else if (name.equals(ACCUMULABLES)) {
        counts = Accumulables.UPDATES.read(json);
      } else if (!name.isEmpty() && !TaskField.of(name).isEmpty()) {
        read(json, name);
      }
    }
  }

  void set(TaskField field, long number) {
    numbers[field.slot()] = number;
  }

  void set(TaskField field, String text) {
    if (field == TaskField.EXECUTOR) {
      executor = text;
    } else {
      host = text;
    }
  }

  private long get(TaskField field) {
    return numbers[field.slot()];
  }

  /** Whether it has the fields without which the event means nothing. */
  boolean isWhole() {
    return get(TaskField.STAGE_ID) >= 0
        && get(TaskField.TASK_ID) >= 0
        && get(TaskField.LAUNCHED) > 0;
  }

  boolean succeeded() {
    return outcome == TaskOutcome.SUCCEEDED;
  }

  private void readReason(JsonParser json) throws IOException {
    String reason = "";
    String exception = "";
    String message = "";
    boolean causedByApplication = true;
    for (String field = firstField(json); field != null; field = fieldAfter(json)) {
      switch (field) {
        case "Reason" -> reason = Json.text(json);
        case "Class Name" -> exception = Json.text(json) + ": ";
        case "Description", "Loss Reason" -> message = Json.text(json);
        case "Exit Caused By App" -> causedByApplication = json.getValueAsBoolean(true);
        default -> {}
      }
    }
    outcome =
        reason.equals("Success")
            ? TaskOutcome.SUCCEEDED
            : TaskOutcome.ofFailure(reason, exception + message, causedByApplication);
    error = outcome.error(reason, exception + message);
  }

  /** Asks the choice, and forgets the counts if it does not want them. */
  boolean keepsCounts(CountsChoice choice) {
    boolean wanted =
        choice.wants(
            (int) get(TaskField.STAGE_ID),
            (int) get(TaskField.INDEX),
            get(TaskField.FINISHED) - get(TaskField.LAUNCHED));
    counts = wanted ? counts : OperatorCounts.NONE;
    return wanted;
  }

  void readCounts(Line line, int start, int end) throws IOException {
    counts = Accumulables.UPDATES.read(line, start, end);
  }

  Event started() {
    return new Event.TaskStarted(attempt());
  }

  Event ended() {
    return new Event.TaskEnded(
        attempt(),
        Math.max(get(TaskField.FINISHED), get(TaskField.LAUNCHED)),
        outcome,
        new TaskMetrics(
            get(TaskField.DESERIALIZE_MILLIS),
            get(TaskField.CPU_NANOS) / 1_000_000,
            get(TaskField.GC_MILLIS),
            get(TaskField.FETCH_WAIT_MILLIS),
            get(TaskField.REMOTE_BYTES) + get(TaskField.LOCAL_BYTES),
            get(TaskField.SHUFFLE_RECORDS),
            get(TaskField.INPUT_BYTES),
            get(TaskField.INPUT_RECORDS),
            get(TaskField.SPILL_BYTES)),
        counts,
        error);
  }

  private TaskAttempt attempt() {
    int index = (int) get(TaskField.INDEX);
    int partition = (int) get(TaskField.PARTITION);
    return new TaskAttempt(
        (int) get(TaskField.STAGE_ID),
        (int) get(TaskField.STAGE_ATTEMPT),
        get(TaskField.TASK_ID),
        index,
        partition < 0 ? index : partition,
        executor,
        host,
        get(TaskField.LAUNCHED));
  }
}
