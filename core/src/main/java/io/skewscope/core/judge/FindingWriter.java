package io.skewscope.core.judge;

import io.skewscope.core.advise.SkewAdvice;
import io.skewscope.core.cost.Cost;
import io.skewscope.core.event.TaskAttempt;
import io.skewscope.core.explain.Diagnosis;
import io.skewscope.core.explain.HotKeys;
import io.skewscope.core.explain.HotSpot;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.PlanText;
import io.skewscope.core.plan.Side;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Location;
import io.skewscope.core.report.Severity;
import io.skewscope.core.report.TaskPoint;
import io.skewscope.core.stage.JobContext;
import io.skewscope.core.text.Words;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a diagnosis its identity, cost and severity, and redacts all of its text. */
record FindingWriter(JobContext context, @Nullable Integer stageId, long now) {

  Finding write(
      Diagnosis diagnosis,
      String fingerprint,
      @Nullable Cost cost,
      List<Fix> fixes,
      boolean active,
      List<TaskPoint> tasks) {
    Kind kind = diagnosis.kind();
    HotSpot spot = diagnosis.spot();
    HotKey hotKey = spot == null ? null : HotKeys.of(spot);
    // Skew keeps its identity as its reason is refined; two causes of straggling are two problems.
    boolean reasonTellsApart = kind == Kind.STRAGGLER || kind == Kind.FILE_LAYOUT;
    List<Fix> redacted = fixes.stream().map(this::redact).toList();
    return new Finding(
        Words.digest(
            context.pipeline()
                + "/"
                + fingerprint
                + "/"
                + kind
                + (reasonTellsApart ? diagnosis.reason() : "")),
        kind,
        diagnosis.reason(),
        diagnosis.reasons().subList(1, diagnosis.reasons().size()),
        kind == Kind.SKEW_FAILURE || (cost != null && cost.warning())
            ? Severity.WARNING
            : Severity.INFO,
        active,
        1,
        context.pipeline(),
        stageId,
        context.executionId(),
        context.description(),
        Instant.ofEpochMilli(now),
        Instant.ofEpochMilli(now),
        cost == null ? null : cost.lostMillis() / 1000.0,
        cost == null ? 0 : cost.lostMillis() / 1000.0,
        cost == null ? null : cost.idleCoreMillis() / 1000.0,
        location(diagnosis),
        context
            .redactor()
            .redact(
                diagnosis.explanation()
                    + (spot == null || hotKey == null ? "" : " " + HotKeys.describe(hotKey, spot))),
        diagnosis.evidence(),
        diagnosis.missingEvidence(),
        hotKey,
        redact(spot == null ? null : SkewAdvice.keyQuery(spot)),
        redacted.isEmpty() ? null : redacted.get(0),
        redacted.stream().skip(1).toList(),
        tasks);
  }

  private Location location(Diagnosis diagnosis) {
    Operator operator = diagnosis.operator();
    HotSpot spot = diagnosis.spot();
    Join join = Join.of(operator);
    TaskAttempt task = diagnosis.task();
    List<String> keys =
        spot != null ? spot.keys() : join != null ? join.keysOn(Side.LEFT) : List.of();
    return new Location(
        context.callSite(),
        redact(operator == null ? null : operator.name()),
        join == null ? null : Words.of(join.type()),
        join == null || spot == null ? null : Words.of(spot.side()),
        PlanText.display(keys.stream().map(context.redactor()::redact).toList()),
        task == null ? null : task.executor(),
        redact(task == null ? null : task.host()));
  }

  private Fix redact(Fix fix) {
    return new Fix(
        fix.technique(),
        context.redactor().redact(fix.summary()),
        fix.settings(),
        redact(fix.sql()),
        redact(fix.pyspark()));
  }

  private @Nullable String redact(@Nullable String text) {
    return text == null ? null : context.redactor().redact(text);
  }
}
