package io.skewscope.core.report;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One problem, however often it occurred. Details are those of its costliest occurrence.
 *
 * @param id the same for the same problem in another run of the pipeline
 * @param active whether it is happening in a stage that still runs
 * @param lostSeconds wall time that the stage loses to it; null until that can be estimated
 * @param totalLostSeconds the same, summed over all occurrences
 * @param idleCoreSeconds core time that stands idle meanwhile
 * @param explanation what is wrong and why, with the numbers
 * @param evidence those numbers, by name
 * @param missingEvidence what would have made the explanation surer, and was not to be had
 * @param keyQuery SQL that lists the heaviest keys
 * @param fix the one thing to do; null where nothing needs doing
 * @param tasks the tasks at fault beside a sample of their peers
 */
public record Finding(
    String id,
    Kind kind,
    Reason reason,
    List<Reason> alsoBlockedBy,
    Severity severity,
    boolean active,
    int occurrences,
    String pipeline,
    @Nullable Integer stageId,
    @Nullable Long executionId,
    String description,
    Instant detectedAt,
    Instant lastSeenAt,
    @Nullable Double lostSeconds,
    double totalLostSeconds,
    @Nullable Double idleCoreSeconds,
    Location where,
    String explanation,
    Map<String, Double> evidence,
    List<String> missingEvidence,
    @Nullable HotKey hotKey,
    @Nullable String keyQuery,
    @Nullable Fix fix,
    List<Fix> alternatives,
    List<TaskPoint> tasks) {

  /** The occurrence that it describes, without the others. */
  public Finding alone() {
    return summing(
        severity, active, 1, detectedAt, lastSeenAt, Objects.requireNonNullElse(lostSeconds, 0.0));
  }

  /** The same details, with the fields that sum up all occurrences replaced. */
  public Finding summing(
      Severity worst,
      boolean anyActive,
      int count,
      Instant firstSeen,
      Instant lastSeen,
      double lostInAll) {
    return new Finding(
        id,
        kind,
        reason,
        alsoBlockedBy,
        worst,
        anyActive,
        count,
        pipeline,
        stageId,
        executionId,
        description,
        firstSeen,
        lastSeen,
        lostSeconds,
        lostInAll,
        idleCoreSeconds,
        where,
        explanation,
        evidence,
        missingEvidence,
        hotKey,
        keyQuery,
        fix,
        alternatives,
        tasks);
  }
}
