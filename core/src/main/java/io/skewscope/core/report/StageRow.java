package io.skewscope.core.report;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stage attempt. The distributions cover its successful tasks, each task once.
 *
 * @param fingerprint the same for the same work in another loop pass or another run
 * @param tasks successful tasks
 * @param longestRunningSeconds the age of its oldest running task
 */
public record StageRow(
    int stageId,
    int attempt,
    @Nullable Long executionId,
    String pipeline,
    String fingerprint,
    boolean streaming,
    String description,
    State state,
    Instant submittedAt,
    double seconds,
    double lostSeconds,
    int plannedTasks,
    int tasks,
    int runningTasks,
    int failedTasks,
    int killedTasks,
    double longestRunningSeconds,
    Quantiles taskTimeSeconds,
    Quantiles shuffleReadBytes,
    Quantiles shuffleReadRecords,
    Quantiles inputBytes,
    Quantiles inputRecords,
    Quantiles spillBytes,
    Quantiles gcSeconds,
    Quantiles fetchWaitSeconds) {

  /** When it ended or, while it runs, the moment that the row describes. */
  public long endMillis() {
    return submittedAt.toEpochMilli() + Math.round(seconds * 1000);
  }
}
