package io.skewscope.core.engine;

import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.event.Event.StageCompleted;
import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.JobProperties;
import io.skewscope.core.text.ErrorText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest failure of a query or job, and whether any work has succeeded since. */
final class Failures {
  private static final int MAX_STAGES = 100;
  private static final int MAX_ERROR_CLASSES = 16;
  private static final int MAX_RUNNING = 1000;

  /**
   * For each stage, the error classes that its tasks raised. An error without a class is stored as
   * empty text.
   */
  private final Map<Integer, Set<String>> taskErrorClasses = new Latest<>(MAX_STAGES);

  /** The job properties of each running stage, which name its query. */
  private final Map<Integer, Map<String, String>> propertiesOf = new Latest<>(MAX_RUNNING);

  /** In the order in which they failed. */
  private final Map<Integer, Suspect> suspects = new Latest<>(MAX_STAGES);

  private @Nullable Failure latest;
  private boolean last;

  /**
   * One failure.
   *
   * @param what such as "query 3"
   * @param error empty if there is none to show
   */
  record Failure(String what, @Nullable Integer stageId, String error) {}

  /**
   * A stage that has failed.
   *
   * @param doomsQuery whether it has a query, which fails whatever other stages do afterwards
   */
  private record Suspect(int stageId, List<String> queries, boolean doomsQuery) {}

  void stageSubmitted(StageSubmitted submission) {
    propertiesOf.put(submission.stage().id(), submission.properties());
  }

  /** A stage's query, and the outermost query that runs that one. */
  private static List<String> queriesIn(Map<String, String> properties) {
    return Stream.of(JobProperties.EXECUTION_ID, JobProperties.ROOT_EXECUTION_ID)
        .map(properties::get)
        .filter(Objects::nonNull)
        .map(id -> "query " + id)
        .toList();
  }

  void taskFailed(int stage, @Nullable String error) {
    taskErrorClasses
        .computeIfAbsent(stage, unused -> Latest.set(MAX_ERROR_CLASSES))
        .add(error == null ? "" : ErrorText.errorClass(error));
  }

  private @Nullable String ownError(StageCompleted end) {
    String error = end.error();
    return error == null || end.cancelled() || isAnothersError(end.stage().id(), error)
        ? null
        : error;
  }

  /** Spark 4 ends all running stages of a job with one task's error, without saying whose it is. */
  private boolean isAnothersError(int stage, String reason) {
    String errorClass = ErrorText.errorClass(reason);
    return !errorClass.isEmpty()
        && reason.startsWith(errorClass)
        && !taskErrorClasses.getOrDefault(stage, Set.of()).contains(errorClass)
        && taskErrorClasses.values().stream().anyMatch(raised -> raised.contains(errorClass));
  }

  /** Returns why the stage failed, or null if it succeeded or Spark merely cancelled it. */
  @Nullable String stageCompleted(StageCompleted end) {
    int stage = end.stage().id();
    Map<String, String> properties =
        Objects.requireNonNullElse(propertiesOf.remove(stage), Map.of());
    String error = ownError(end);
    suspects.remove(stage);
    if (error != null && taskErrorClasses.containsKey(stage)) {
      List<String> queries = queriesIn(properties);
      suspects.put(
          stage,
          new Suspect(stage, queries, !queries.isEmpty() && !ErrorText.isFetchFailure(error)));
    }
    return error;
  }

  /** A query or job begins, and the stage of the failure before is none of its own. */
  void workStarted() {
    latest = latest();
    if (last) {
      suspects.clear();
    }
  }

  void failed(String what, String error) {
    latest = new Failure(what, null, error);
    last = true;
  }

  void succeeded() {
    latest = latest();
    suspects.clear();
    last = false;
  }

  boolean lastFailed() {
    return last;
  }

  /** Spark 4 can post a stage's end after its query's, so the stage is looked up late. */
  @Nullable Failure latest() {
    return latest == null || !last || latest.stageId() != null
        ? latest
        : new Failure(latest.what(), causeOf(latest.what()), latest.error());
  }

  private @Nullable Integer causeOf(String what) {
    return suspects.values().stream()
        .filter(stage -> stage.queries().isEmpty() || stage.queries().contains(what))
        .reduce((earlier, later) -> earlier.doomsQuery() ? earlier : later)
        .map(Suspect::stageId)
        .orElse(null);
  }
}
