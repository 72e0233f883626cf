package io.skewscope.core.engine;

import io.skewscope.core.align.StageIdentity;
import io.skewscope.core.engine.tracker.CallSites;
import io.skewscope.core.event.TaskAttempt;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Node;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.plan.Side;
import io.skewscope.core.plan.Term;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Location;
import io.skewscope.core.report.Severity;
import io.skewscope.core.report.TaskPoint;
import io.skewscope.core.rules.Decision;
import io.skewscope.core.rules.cost.Cost;
import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.rules.seen.HotKeys;
import io.skewscope.core.rules.seen.HotPartition;
import io.skewscope.core.rules.words.Explanation;
import io.skewscope.core.rules.words.FixDraft;
import io.skewscope.core.rules.words.RemedyCode;
import io.skewscope.core.stage.JobContext;
import io.skewscope.core.stage.TaskRun;
import io.skewscope.core.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a decision its identity, place, cost and severity, and redacts all of its text.
 *
 * @param last the stage's last operator, which stands for a decision that blames none
 */
record FindingWriter(
    Places places,
    JobContext context,
    @Nullable Integer stageId,
    long now,
    @Nullable Plan plan,
    String fingerprint,
    @Nullable Operator last) {
  private static final int MAX_PLACE_CHARS = 500;

  Finding write(Decision decision, @Nullable Cost cost, boolean active, List<TaskPoint> tasks) {
    Kind kind = decision.kind();
    HotPartition hot = decision.cause().hot();
    HotKey hotKey = hot == null ? null : HotKeys.of(hot);
    // Skew keeps its identity as its reason is refined; two causes of straggling are two problems.
    boolean reasonTellsApart =
        kind == Kind.STRAGGLER || kind == Kind.WASTED_WORK || kind == Kind.FILE_LAYOUT;
    List<Fix> fixes = decision.remedies().stream().map(this::fixOf).toList();
    Finding.Grounds grounds = Explanation.of(decision, hotKey, cost, tasks);
    String keyQuery = hot == null ? null : RemedyCode.keyQuery(hot);
    Instant time = Instant.ofEpochMilli(now);
    return new Finding(
        places.idOf(
            StageIdentity.ofProblem(
                context.pipeline(),
                fingerprint,
                last,
                kind + (reasonTellsApart ? decision.reason().name() : "")),
            plan == null ? null : plan.writes(),
            context.callSite()),
        kind,
        decision.reason(),
        decision.reasons().subList(1, decision.reasons().size()),
        decision.cause().warns() || (cost != null && cost.warning())
            ? Severity.WARNING
            : Severity.INFO,
        new Finding.Source(
            context.pipeline(), stageId, context.executionId(), context.description()),
        new Finding.Tally(active, 1, time, time, cost == null ? 0 : cost.lostMillis() / 1000.0),
        cost == null
            ? new Finding.Loss(null, null)
            : new Finding.Loss(cost.lostMillis() / 1000.0, cost.idleCoreMillis() / 1000.0),
        location(decision),
        new Finding.Grounds(
            grounds.gist(),
            redact(grounds.explanation()),
            grounds.evidence(),
            grounds.missingEvidence(),
            tasks),
        hotKey,
        keyQuery == null || context.redactor().mayHoldSecret(keyQuery) ? null : keyQuery,
        fixes.isEmpty() ? null : fixes.get(0),
        fixes.stream().skip(1).toList(),
        null);
  }

  private Location location(Decision decision) {
    Operator operator = decision.cause().operator();
    Operator reading = operator != null ? operator : last;
    HotPartition hot = decision.cause().hot();
    Join join = Join.of(operator);
    TaskRun run = decision.task();
    TaskAttempt task = run == null ? null : run.attempt();
    List<Term> keys = hot != null ? hot.keys() : join != null ? join.keysOn(Side.LEFT) : List.of();
    Optional<String> line =
        Stream.of(operator, hot == null ? null : hot.exchange())
            .filter(Objects::nonNull)
            .map(this::lineOf)
            .filter(Objects::nonNull)
            .findFirst()
            .or(() -> stepThatNeeds(operator).map(this::lineOf));
    return new Location(
        line.orElse(actionLine()),
        operator == null ? null : redact(operator.name()),
        operator == null ? null : operator.id(),
        join == null ? null : Words.of(join.type()),
        join == null || hot == null ? null : Words.of(hot.side()),
        keys.stream().map(key -> key.displayInReport(this::redact)).toList(),
        reading == null ? List.of() : sources(reading.reads()),
        join == null ? List.of() : sources(join.input(Side.LEFT).reads()),
        join == null ? List.of() : sources(join.input(Side.RIGHT).reads()),
        Optional.ofNullable(plan).map(Plan::writes).map(this::redact).orElse(null),
        task == null ? null : task.executor(),
        task == null ? null : redact(task.host()));
  }

  /** No line of the job asks for an exchange that the planner has added. */
  private static Optional<Operator> stepThatNeeds(@Nullable Operator exchange) {
    if (exchange == null
        || exchange.kind() != OperatorKind.EXCHANGE
        || exchange.shuffle().origin() != Node.Origin.REQUIRED) {
      return Optional.empty();
    }
    boolean forSort = exchange.shuffle().partitioning() == Node.Partitioning.RANGE;
    return exchange
        .downstream()
        .filter(step -> forSort || step.kind() != OperatorKind.SORT)
        .findFirst()
        .filter(step -> step.codeLine() != null);
  }

  /** A line within some SQL does not say which SQL, so the action that ran it stays. */
  private @Nullable String lineOf(Operator operator) {
    String inCode = operator.codeLine();
    String inSql = operator.sqlLine();
    String line = inCode == null ? inSql : inSql == null ? inCode : inCode + ", " + inSql;
    String action = inCode == null && !actionLine().isEmpty() ? ", run from " + actionLine() : "";
    return line == null ? null : Words.shorten(redact(line), MAX_PLACE_CHARS) + action;
  }

  private String actionLine() {
    return CallSites.withoutCall(context.callSite());
  }

  private List<String> sources(List<String> names) {
    return names.stream().map(name -> Words.shorten(redact(name), MAX_PLACE_CHARS)).toList();
  }

  private Fix fixOf(Remedy remedy) {
    return FixDraft.fixOf(remedy, context, plan);
  }

  private String redact(String text) {
    return context.redactor().redact(text);
  }
}
