package io.skewscope.core.engine.tracker;

import io.skewscope.core.config.AqeSettings;
import io.skewscope.core.event.Event.QueryStarted;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.PlanNode;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.plan.LiveQuery;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.plan.text.PlanParser;
import io.skewscope.core.stage.Branch;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SQL execution while it runs: its latest plan and its operators' totals. */
public final class QueryTracker {
  private static final int MAX_TOTALS = 50_000;
  private static final int MAX_UNFINISHED = 100;

  /** The stage that updated a metric, and its task time. */
  public record Origin(int stageId, long taskMillis) {}

  private final long executionId;
  private final long started;
  private final String description;
  private final String stackTrace;
  private final Map<String, String> properties;
  private final Map<Long, Long> totals = new HashMap<>();
  private final Map<Long, Origin> origins = new HashMap<>();
  private final Set<Integer> computedRdds = Latest.set(1000);
  private final Map<Integer, PlanMatcher> unfinished = new Latest<>(MAX_UNFINISHED);
  private final PostedSizes postedSizes = new PostedSizes();
  private @Nullable PlanNode root;
  private @Nullable Plan plan;
  private LiveQuery live = LiveQuery.NONE;
  private @Nullable QueryTracker command;
  private long planVersion;
  private List<Recut> recuts = List.of();
  private boolean lostMapOutputs;
  private @Nullable Origin lastStage;

  public QueryTracker(QueryStarted start) {
    executionId = start.executionId();
    started = start.time();
    description = start.description();
    stackTrace = start.stackTrace();
    properties = start.properties();
    root = start.plan();
  }

  public void planChanged(PlanNode newRoot) {
    root = newRoot;
    plan = null;
    planVersion++;
  }

  public void inspected(LiveQuery query) {
    live = query;
    plan = null;
    planVersion++;
  }

  /** It is part of this earlier execution, as the queries of a MERGE are. */
  public void runsWithin(QueryTracker outer) {
    if (outer.executionId < executionId && !outer.equals(command)) {
      command = outer;
      plan = null;
      planVersion++;
    }
  }

  public @Nullable QueryTracker command() {
    return command;
  }

  /** Its latest plan as Spark published it, which costs no parsing. */
  public @Nullable PlanNode published() {
    return root;
  }

  public void driverMetrics(OperatorCounts values) {
    postedSizes.add(values);
    addTotals(values);
  }

  public void recut(Recut latest) {
    // The listener's dry run also sees a stage that the extension has judged.
    if (!latest.wouldCure()
        || recuts.stream().noneMatch(known -> known.metricIds().equals(latest.metricIds()))) {
      recuts = Stream.concat(Stream.of(latest), recuts.stream()).limit(MAX_UNFINISHED).toList();
    }
  }

  public boolean isRecut(Operator.Reader reader) {
    Long id = reader.metrics().get(OperatorCounts.PARTITIONS);
    return id != null
        && recuts.stream().anyMatch(recut -> recut.applied() && recut.metricIds().contains(id));
  }

  List<Recut> recuts() {
    return recuts;
  }

  /** Notes the RDD that a stage computes, and when an executor was last removed. */
  void stageSubmitted(int rdd, long lastRemoval) {
    lostMapOutputs |= !computedRdds.add(rdd) && lastRemoval >= started;
  }

  void noteUnfinished(int stageId, PlanMatcher matcher) {
    unfinished.put(stageId, matcher);
  }

  void noteFinished(int stageId) {
    unfinished.remove(stageId);
  }

  /** The stages that run, have failed or were cut off, by the ids of their operators. */
  public Map<String, Integer> unfinishedStages() {
    Map<String, Integer> stageIds = new HashMap<>();
    unfinished.forEach(
        (stageId, matcher) ->
            Stream.ofNullable(matcher.match())
                .flatMap(part -> part.operators().stream())
                .map(Operator::id)
                .filter(Objects::nonNull)
                .forEach(id -> stageIds.put(id, stageId)));
    return stageIds;
  }

  boolean lostMapOutputs() {
    return lostMapOutputs;
  }

  void stageCompleted(int stageId, long taskMillis, OperatorCounts stageTotals) {
    Origin origin = new Origin(stageId, taskMillis);
    lastStage = origin;
    addTotals(stageTotals);
    for (int i = 0; i < stageTotals.size() && origins.size() < MAX_TOTALS; i++) {
      origins.put(stageTotals.id(i), origin);
    }
  }

  /** Spark reports an accumulator's value so far, so the later one replaces the earlier. */
  private void addTotals(OperatorCounts values) {
    for (int i = 0; i < values.size() && totals.size() < MAX_TOTALS; i++) {
      totals.put(values.id(i), values.value(i));
    }
  }

  List<ShuffleRead> takePostedSizes(
      List<Branch> branches, Predicate<Operator> inStage, AqeSettings aqe) {
    boolean readsShuffle = false;
    for (Branch branch : branches) {
      readsShuffle |= !branch.shuffleRdds().isEmpty();
    }
    Plan current = readsShuffle ? plan() : null;
    return current == null ? List.of() : postedSizes.take(current, branches, inStage, aqe);
  }

  /** Indexed on first use: most versions of a plan are never looked at. */
  public @Nullable Plan plan() {
    if (plan == null && root != null) {
      plan =
          PlanParser.parse(
              root,
              command == null || command.live.equals(LiveQuery.NONE)
                  ? live
                  : new LiveQuery.Nested(live, command.live),
              () -> command == null ? null : command.plan());
    }
    return plan;
  }

  long planVersion() {
    return planVersion;
  }

  /** The stage that ran a scan, or the last one, which is where a write runs. */
  public @Nullable Origin originOf(Operator operator) {
    return operator.kind() == OperatorKind.SCAN
        ? origins.get(
            operator.metrics().getOrDefault(OperatorCounts.OUTPUT_ROWS, ShuffleRead.NO_METRIC))
        : lastStage;
  }

  /** The stage that last updated a metric, once that stage has ended. */
  public @Nullable Integer stageOf(@Nullable Long metricId) {
    Origin origin = origins.get(metricId);
    return origin == null ? null : origin.stageId();
  }

  long taskMillisOf(long metricId) {
    Origin origin = origins.get(metricId);
    return origin == null ? 0 : origin.taskMillis();
  }

  public Map<Long, Long> totals() {
    return Collections.unmodifiableMap(totals);
  }

  public long executionId() {
    return executionId;
  }

  public long started() {
    return started;
  }

  public String description() {
    return description;
  }

  public String stackTrace() {
    return stackTrace;
  }

  public Map<String, String> properties() {
    return properties;
  }
}
