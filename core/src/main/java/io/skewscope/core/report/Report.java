package io.skewscope.core.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything known of one application at one moment. Every output reads this one value, and its
 * JSON form is the stored report.
 *
 * @param pipelines empty unless queries have set their own; then the application's comes first
 * @param findings failures, then warnings, each costliest first
 */
public record Report(
    int schemaVersion,
    Application application,
    Run run,
    Totals totals,
    Sla sla,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Share> pipelines,
    List<Drift> drift,
    List<Finding> findings,
    List<QueryRow> queries,
    List<StageRow> stages,
    Health health) {
  public static final int SCHEMA_VERSION = 1;

  /** The shares of the pipelines that queries have set. */
  public List<Share> guests() {
    return pipelines.stream().skip(1).toList();
  }

  /**
   * Who ran, and how it stands.
   *
   * @param host in a guest's part of a shared application, the application's own pipeline
   * @param asOf the moment that the report describes
   * @param slots how many tasks could run at once, at the most
   */
  public record Application(
      String id,
      @Nullable String attempt,
      String name,
      String pipeline,
      @Nullable String host,
      Map<String, String> labels,
      String sparkVersion,
      State state,
      Instant startedAt,
      @Nullable Instant endedAt,
      Instant asOf,
      int slots) {}

  /**
   * Sums over the whole application, also over stages that the report no longer lists.
   *
   * @param stages stage attempts submitted
   * @param tasks every task end, whatever its outcome
   * @param lostSeconds wall time lost to findings, with overlapping stages counted once
   */
  public record Totals(
      long stages,
      long tasks,
      long failedTasks,
      long queries,
      long failedQueries,
      double coreSeconds,
      double lostSeconds,
      double coreSecondsLost) {}

  /** How far the report can be trusted. */
  public record Health(long eventsLost, List<String> problems) {
    public static final int MAX_PROBLEM_CHARS = 500;
  }
}
