package io.skewscope.core.engine;

import static java.util.stream.Collectors.toSet;

import io.skewscope.core.engine.account.Accountant;
import io.skewscope.core.engine.account.Claims;
import io.skewscope.core.engine.tracker.Cluster;
import io.skewscope.core.engine.tracker.Identities;
import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.engine.tracker.QueryTracker;
import io.skewscope.core.engine.tracker.StageTracker;
import io.skewscope.core.event.Event.StageCompleted;
import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.Event.TaskEnded;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.StageKey;
import io.skewscope.core.event.TaskAttempt;
import io.skewscope.core.event.TaskOutcome;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.report.State;
import io.skewscope.core.rules.PossibleSplit;
import io.skewscope.core.stage.JobContext;
import io.skewscope.core.stage.StageView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Every stage attempt: those still watched, and the rows and findings of those that are over. */
final class Stages {
  /** How many ended stages may wait for late events before the oldest is settled as it stands. */
  private static final int MAX_UNSETTLED = 16;

  /** Beyond this many, the oldest running stage must be one whose end was lost. */
  private static final int MAX_WATCHED = 1000;

  private static final int MAX_SPLITS = 256;

  private static final Comparator<StageRow> BY_ID =
      (one, other) ->
          one.stageId() != other.stageId()
              ? Integer.compare(one.stageId(), other.stageId())
              : Integer.compare(one.attempt(), other.attempt());

  private final Map<StageKey, OpenStage> watched = new LinkedHashMap<>();
  private final Deque<OpenStage> unsettled = new ArrayDeque<>();
  private final Map<Integer, StageTracker.EarlierAttempts> failed = new Latest<>(MAX_UNSETTLED);
  private final Map<Long, PossibleSplit> splits = new Latest<>(MAX_SPLITS);
  private final Set<StageKey> over = Latest.set(MAX_WATCHED);
  private Set<OpenStage> goneInSpark = Set.of();
  private final KeptRows<StageRow> rows = new KeptRows<>(BY_ID);
  private final Identities identities = new Identities();
  private final Pipelines pipelines;
  private final Findings settled;
  private final Queries queries;
  private final Accountant accountant;
  private final @Nullable Consumer<KeyRequest> sampler;
  private Consumer<KeyRequest> keeper = hot -> {};
  private @Nullable OpenStage lastUsed;

  Stages(
      Findings settled,
      Queries queries,
      Pipelines pipelines,
      Accountant accountant,
      @Nullable Consumer<KeyRequest> sampler) {
    this.pipelines = pipelines;
    this.settled = settled;
    this.queries = queries;
    this.accountant = accountant;
    this.sampler = sampler;
  }

  void submit(
      StageSubmitted submission,
      Configuration configuration,
      Cluster cluster,
      IntPredicate ofItsJob,
      long now,
      long runStarted) {
    if (watched.containsKey(submission.stage()) || over.contains(submission.stage())) {
      return;
    }

    QueryTracker query = queries.owning(submission.properties());
    JobContext context =
        configuration.contextOf(query, submission.properties(), submission.callSite());
    StageTracker tracker =
        new StageTracker(
            submission,
            context,
            cluster,
            identities,
            query,
            () -> queries.planSources(query),
            failed.getOrDefault(submission.stage().id(), StageTracker.EarlierAttempts.none()));
    OpenStage stage =
        new OpenStage(
            tracker,
            accountant.stageSubmitted(submission, tracker, query, ofItsJob),
            pipelines.of(context, now),
            settled.places,
            splits,
            watched.values(),
            runStarted);
    stage.usage().stageSubmitted(context);
    if (query != null) {
      queries.learnOwner(query, context);
    }
    watched.put(submission.stage(), stage);
    judge(stage, now);
    if (watched.size() > MAX_WATCHED) {
      complete(running().get(0), now, State.UNKNOWN, OperatorCounts.NONE);
    }
  }

  void taskStarted(TaskAttempt task) {
    OpenStage stage = of(task);
    if (stage != null) {
      stage.tracker().taskStarted(task);
      stage.time().tasksChanged();
      accountant.driverIsDone();
    } else if (!over.contains(new StageKey(task.stageId(), task.stageAttempt()))) {
      accountant.eventsLost();
    }
  }

  void taskEnded(TaskEnded end) {
    OpenStage stage = of(end.task());
    (stage == null ? pipelines.own() : stage.usage()).taskEnded(end);
    if (stage != null) {
      stage.tracker().taskEnded(end);
      stage.time().taskEnded(end);
    } else if (end.outcome() == TaskOutcome.SUCCEEDED
        && !over.contains(new StageKey(end.task().stageId(), end.task().stageAttempt()))) {
      accountant.eventsLost();
    }
  }

  /** The stage of a task; most tasks belong to the same one as the task before. */
  private @Nullable OpenStage of(TaskAttempt task) {
    OpenStage stage = lastUsed;
    if (stage == null
        || stage.tracker().key().id() != task.stageId()
        || stage.tracker().key().attempt() != task.stageAttempt()) {
      stage = watched.get(new StageKey(task.stageId(), task.stageAttempt()));
      lastUsed = stage;
    }
    return task.partition() < 0 ? null : stage;
  }

  /** Tells a stage something that may change its verdict at once. */
  void inform(StageKey key, long now, Consumer<StageTracker> news) {
    OpenStage stage = watched.get(key);
    if (stage != null) {
      news.accept(stage.tracker());
      judge(stage, now);
      settleWhatIsOver(now);
    }
  }

  void forEach(Consumer<StageTracker> action) {
    watched.values().forEach(stage -> action.accept(stage.tracker()));
  }

  void complete(StageCompleted end, @Nullable String ownError) {
    OpenStage stage = watched.get(end.stage());
    if (stage != null && stage.tracker().state() == State.RUNNING) {
      if (ownError != null) {
        stage.tracker().failedBecause(ownError);
      }
      complete(stage, end.time(), end.failed() ? State.FAILED : State.SUCCEEDED, end.totals());
    }
  }

  /** Ends the running stages whose own end was lost or will never come. */
  void abandon(IntPredicate stageId, long time, State state) {
    for (OpenStage stage : running()) {
      if (stageId.test(stage.tracker().key().id())) {
        complete(stage, time, state, OperatorCounts.NONE);
      }
    }
  }

  /** The second look makes sure that the stage's end was not merely on its way. */
  void abandonForgotten(IntPredicate isGone, long now) {
    Set<OpenStage> gone =
        running().stream()
            .filter(stage -> stage.tracker().isInDoubt() && isGone.test(stage.tracker().key().id()))
            .collect(toSet());
    gone.stream()
        .filter(goneInSpark::contains)
        .forEach(stage -> complete(stage, now, State.UNKNOWN, OperatorCounts.NONE));
    goneInSpark = gone;
  }

  private void complete(OpenStage stage, long time, State state, OperatorCounts totals) {
    StageTracker tracker = stage.tracker();
    tracker.completed(time, state, totals);
    accountant.stageCompleted(stage.time(), state);
    failed.remove(tracker.key().id());
    if (state == State.FAILED) {
      failed.put(tracker.key().id(), tracker.earlierAttempts());
    }
    judge(stage, time);
    if (awaitsMore(stage)) {
      unsettled.addLast(stage);
    } else {
      settle(stage, time);
    }
    settleWhatIsOver(time);
  }

  void tick(long now) {
    running().stream().filter(OpenStage::needsTicks).forEach(stage -> judge(stage, now));
    // An inspection that never comes is given up on when the stage is judged.
    unsettled.stream()
        .filter(stage -> stage.tracker().awaitsInspection())
        .forEach(stage -> stage.judge(now));
    settleWhatIsOver(now);
  }

  /** Judges the stages that ticks pass over. */
  void catchUp(long now) {
    running().stream().filter(stage -> !stage.needsTicks()).forEach(stage -> judge(stage, now));
  }

  private void judge(OpenStage stage, long now) {
    stage.judge(now);
    queries.note(stage.verdict().findings());
    KeyRequest hot = stage.verdict().keysWanted();
    if (hot != null) {
      keeper.accept(hot);
    }
    KeyRequest request = sampler == null ? null : stage.newKeyRequest();
    if (sampler != null && request != null) {
      sampler.accept(request);
    }
  }

  void onHotTask(Consumer<KeyRequest> next) {
    keeper = next;
  }

  boolean anyAwaitsInspection() {
    return unsettled.stream().anyMatch(stage -> stage.tracker().awaitsInspection());
  }

  private boolean awaitsMore(OpenStage stage) {
    return stage.awaitsMore(queries.isOpen(stage.tracker().context().executionId()));
  }

  void settleWhatIsOver(long now) {
    if (unsettled.isEmpty()) {
      return;
    }
    for (OpenStage stage : List.copyOf(unsettled)) {
      if (unsettled.size() > MAX_UNSETTLED || !awaitsMore(stage)) {
        unsettled.remove(stage);
        stage.judge(now);
        settle(stage, now);
      }
    }
  }

  /** Nothing more will come: every stage is judged on what is known. */
  void settleAll(long now) {
    while (!unsettled.isEmpty()) {
      OpenStage stage = unsettled.removeFirst();
      if (stage.tracker().awaitsInspection()) {
        stage.tracker().doWithoutInspection();
      }
      stage.judge(now);
      settle(stage, now);
    }
  }

  private void settle(OpenStage stage, long now) {
    watched.remove(stage.tracker().key());
    watched.values().forEach(other -> other.outlived(stage, now));
    lastUsed = null;
    accountant.stageSettled(stage.time());
    stage.time().claim(stage.usage().claims());
    List<Finding> findings = stage.verdict().findings();
    findings.forEach(settled::add);
    over.add(stage.tracker().key());
    StageRow row = stage.row(now);
    stage.usage().stageSettled(row);
    rows.add(row, !findings.isEmpty() || row.error() != null, row.seconds());
    queries.note(findings);
  }

  private List<OpenStage> running() {
    List<OpenStage> running = new ArrayList<>();
    for (OpenStage stage : watched.values()) {
      if (stage.tracker().state() == State.RUNNING) {
        running.add(stage);
      }
    }
    return running;
  }

  List<StageView> runningViews(long now) {
    return running().stream().map(stage -> stage.tracker().view(now, false)).toList();
  }

  boolean runsStageOf(long executionId) {
    return running().stream()
        .anyMatch(stage -> Objects.equals(stage.tracker().context().executionId(), executionId));
  }

  boolean anySubmitted() {
    return !watched.isEmpty() || !over.isEmpty();
  }

  boolean anyRunning() {
    return watched.size() > unsettled.size();
  }

  Set<StageKey> inDoubt() {
    return running().stream()
        .map(OpenStage::tracker)
        .filter(StageTracker::isInDoubt)
        .map(StageTracker::key)
        .collect(toSet());
  }

  List<StageRow> rows(long now) {
    return rows.with(watched.values().stream().map(stage -> stage.row(now)).toList());
  }

  List<Finding> unsettledFindings() {
    List<Finding> findings = new ArrayList<>();
    for (OpenStage stage : watched.values()) {
      findings.addAll(stage.verdict().findings());
    }
    return findings;
  }

  /** A copy of this pipeline's claims, with those of its stages that are still watched. */
  Claims claimsOf(PipelineUsage usage) {
    Claims all = usage.claims().copy();
    watched.values().stream()
        .filter(stage -> stage.usage().equals(usage))
        .forEach(stage -> stage.time().claim(all));
    return all;
  }
}
