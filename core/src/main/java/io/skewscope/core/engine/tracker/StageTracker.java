package io.skewscope.core.engine.tracker;

import io.skewscope.core.config.Thresholds;
import io.skewscope.core.event.Event.Heartbeat;
import io.skewscope.core.event.Event.KeysSampled;
import io.skewscope.core.event.Event.StageInspected;
import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.Event.TaskEnded;
import io.skewscope.core.event.FileRead;
import io.skewscope.core.event.KeyShare;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.RddNode;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.event.StageKey;
import io.skewscope.core.event.TaskAttempt;
import io.skewscope.core.event.TaskOutcome;
import io.skewscope.core.plan.StagePlan;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.report.State;
import io.skewscope.core.stage.Branch;
import io.skewscope.core.stage.FatalAttempts;
import io.skewscope.core.stage.JobContext;
import io.skewscope.core.stage.Setbacks;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.stage.TaskRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows one stage attempt, and shows it to the rules as a {@link StageView}. */
public final class StageTracker {
  private static final int MAX_DYING_PARTITIONS = 1000;
  private static final Pattern PYTHON =
      Pattern.compile("Python|Pandas|Arrow|RRDD|Pipe|ScriptTransform");

  /** What a failed attempt leaves to the next. They share the deaths, since some are told late. */
  public record EarlierAttempts(
      Map<Integer, FatalAttempts> fatalAttempts, List<ShuffleRead> reads) {
    public static EarlierAttempts none() {
      return new EarlierAttempts(new HashMap<>(), List.of());
    }
  }

  private final StageSubmitted submission;
  private final JobContext context;
  private final Cluster cluster;
  private final @Nullable QueryTracker query;
  private final NavigableMap<Integer, BranchTracker> branches = new TreeMap<>();
  private final RunningTasks running;
  private final TaskStatistics statistics = new TaskStatistics();
  private final HeartbeatPairs heartbeatPairs = new HeartbeatPairs();
  private final PlanMatcher matcher;
  private final Identities identities;
  private final Map<Integer, FatalAttempts> fatalAttempts;
  private final Map<Integer, List<KeyShare>> sampledKeys = new HashMap<>();
  private final Map<TaskOutcome, UselessAttempts> useless = new TreeMap<>();
  private final List<ShuffleRead> fallbackSizes;
  private List<ShuffleRead> reads = List.of();
  private List<FileRead> files = List.of();
  private Identities.@Nullable Identity identity;
  private @Nullable StagePlan identified;
  private @Nullable Boolean runsPython;
  private @Nullable Long firstRun;
  private boolean awaitsInspection;
  private boolean inDoubt;
  private boolean readsThroughAqe;
  private @Nullable String error;
  private boolean failedByItself;
  private State state = State.RUNNING;
  private long ended;
  private int slots;
  private int slotsAtEnd;
  private final double slotMillisAtStart;
  private double slotMillisAtEnd;

  /**
   * Starts to follow a stage.
   *
   * @param planSources the queries whose plans may hold its operators, its own first
   * @param inherited from the stage's earlier attempts
   */
  public StageTracker(
      StageSubmitted submission,
      JobContext context,
      Cluster cluster,
      Identities identities,
      @Nullable QueryTracker query,
      Supplier<List<QueryTracker>> planSources,
      EarlierAttempts inherited) {
    this.submission = submission;
    this.context = context;
    this.cluster = cluster;
    this.identities = identities;
    this.query = query;
    this.fatalAttempts = inherited.fatalAttempts();
    this.running = new RunningTasks(cluster);
    this.slots = cluster.slots();
    this.slotMillisAtStart = cluster.slotMillisUpTo(submission.time());
    this.awaitsInspection = submission.inspectionFollows();
    Set<String> scopes = new HashSet<>();
    int lastRdd = -1;
    for (RddNode rdd : submission.rdds()) {
      scopes.add(rdd.scope());
      lastRdd = Math.max(lastRdd, rdd.id());
      readsThroughAqe |= rdd.scope().contains("ShuffleRead");
    }
    this.matcher = new PlanMatcher(scopes, planSources);
    List<Branch> layout = Branch.of(submission.rdds(), submission.tasks());
    layout.forEach(branch -> branches.put(branch.first(), new BranchTracker(branch)));
    if (query != null) {
      query.noteUnfinished(submission.stage().id(), matcher);
      query.stageSubmitted(lastRdd, cluster.lastRemoval());
    }
    fallbackSizes =
        query == null || !inherited.reads().isEmpty()
            ? inherited.reads()
            : query.takePostedSizes(
                layout, exchange -> StagePlan.couldRead(exchange, scopes), context.aqe());
    if (!awaitsInspection) {
      predict(fallbackSizes);
    }
  }

  public void inspected(StageInspected inspection) {
    awaitsInspection = false;
    files = inspection.files();
    predict(inspection.reads().isEmpty() ? fallbackSizes : inspection.reads());
  }

  public void doWithoutInspection() {
    awaitsInspection = false;
    predict(fallbackSizes);
  }

  /**
   * Whether AQE has posted its sizes under a plan that is yet to be published, as for a subquery.
   */
  public boolean lacksSizes() {
    return reads.isEmpty() && readsThroughAqe;
  }

  /** Looks for those sizes again, now that the stage's tasks have shown which operators it ran. */
  public void claimLateSizes() {
    StagePlan plan = lacksSizes() ? matcher.match() : null;
    if (query != null && plan != null) {
      predict(
          query.takePostedSizes(
              branches.values().stream().map(BranchTracker::branch).toList(),
              plan.operators()::contains,
              context.aqe()));
    }
  }

  private void predict(List<ShuffleRead> sized) {
    reads = sized;
    sized.forEach(read -> matcher.saw(read.metricId()));
    branches.values().forEach(branch -> branch.predict(sized));
  }

  public void keysSampled(KeysSampled sample) {
    sampledKeys.put(sample.task(), sample.keys());
  }

  public void taskStarted(TaskAttempt attempt) {
    running.started(attempt);
    slots = Math.max(slots, cluster.slots());
  }

  public void taskEnded(TaskEnded end) {
    int partition = end.task().partition();
    TaskOutcome outcome = end.outcome();
    if (outcome == TaskOutcome.RESUBMITTED) {
      statistics.takeBack(partition);
      noteUseless(end, Math.max(0, end.time() - end.task().launched()));
      return;
    }
    if (error == null && end.error() != null) {
      error = briefly(end.error());
    }
    matcher.saw(end.counts());
    heartbeatPairs.ended(end.task().id());
    boolean succeeded = outcome == TaskOutcome.SUCCEEDED;
    TaskRun task =
        running.ended(end, succeeded ? TaskRun.Status.SUCCEEDED : TaskRun.Status.STOPPED);
    // An attempt that outlives its stage holds nothing up after that.
    TaskRun within =
        state == State.RUNNING || task.until() <= ended ? task : task.as(task.status(), ended);
    if (!succeeded) {
      statistics.stopped(outcome, within.millis());
      if (outcome.isFailure()) {
        noteUseless(end, within.millis());
      }
      branchOf(partition).stopped(within, outcome == TaskOutcome.KILLED);
    } else if (statistics.succeeded(task)) {
      branchOf(partition).succeeded(within);
    }
    if ((outcome.ranOutOfMemory() || outcome == TaskOutcome.EXECUTOR_LOST)
        && (fatalAttempts.size() < MAX_DYING_PARTITIONS || fatalAttempts.containsKey(partition))) {
      fatalAttempts.merge(
          partition,
          new FatalAttempts(1, outcome.ranOutOfMemory(), end.task().launched(), end.time()),
          FatalAttempts::plus);
    }
  }

  private void noteUseless(TaskEnded end, long millis) {
    useless.computeIfAbsent(end.outcome(), outcome -> new UselessAttempts()).add(end, millis);
  }

  /** It runs only because the output of the stage that was submitted at this time is lost. */
  public void repeatsStageOf(long time) {
    firstRun = time;
  }

  private Setbacks setbacks() {
    Map<TaskOutcome, Setbacks.Attempts> attempts = new TreeMap<>();
    useless.forEach((outcome, sums) -> attempts.put(outcome, sums.view()));
    long since = firstRun != null ? firstRun : query != null ? query.started() : 1;
    return new Setbacks(
        attempts, firstRun != null, cluster.lastRemoval() >= since, statistics.gcMillis());
  }

  public void heartbeat(Heartbeat heartbeat, long now) {
    running.heartbeat(
        heartbeat,
        now,
        task -> {
          matcher.saw(task.counts());
          branchOf(task.partition()).saw(task.metrics());
          heartbeatPairs.add(task, statistics.exceedsTheMean(task));
        });
  }

  /** Any task's end may be among them. So a task counts again only with a heartbeat or its end. */
  public void eventsLost() {
    inDoubt = true;
    running.ignoreUntilNamed();
  }

  /** Whether events were lost while it was watched. */
  public boolean isInDoubt() {
    return inDoubt;
  }

  public void executorLost(String executor) {
    running.executorLost(executor);
  }

  public void failedBecause(String reason) {
    error = briefly(reason);
    failedByItself = true;
  }

  boolean wasCutShort() {
    return state == State.FAILED && !failedByItself;
  }

  private String briefly(String message) {
    return context.redactor().error(message);
  }

  /** Why it failed, or else why the first of its tasks that failed did. */
  @Nullable String error() {
    return error;
  }

  public void completed(long time, State outcome, OperatorCounts totals) {
    state = outcome;
    ended = Math.max(time, submitted());
    slotsAtEnd = cluster.slots();
    slotMillisAtEnd = cluster.slotMillisUpTo(ended);
    if (query != null) {
      query.stageCompleted(key().id(), statistics.totalMillis(), totals);
      if (outcome == State.SUCCEEDED) {
        query.noteFinished(key().id());
      }
    }
  }

  private BranchTracker branchOf(int partition) {
    Map.Entry<Integer, BranchTracker> entry = branches.floorEntry(partition);
    return (entry != null ? entry : branches.firstEntry()).getValue();
  }

  /** Whether any rule could find anything: most stages are too quick and too small. */
  public boolean isWorthJudging(long now) {
    Thresholds thresholds = context.thresholds();
    return !awaitsInspection
        && (!reads.isEmpty()
            || (!files.isEmpty() && plannedTasks() < slots)
            || !fatalAttempts.isEmpty()
            || statistics.totalMillis() >= thresholds.minDelayMillis()
            || statistics.mostShuffleBytes() > thresholds.skewBytes()
            || until(now) - submitted() >= thresholds.minDelayMillis()
            || TaskRun.most(running.at(until(now)), task -> task.metrics().shuffleBytes())
                > thresholds.skewBytes());
  }

  public StageView view(long now, boolean withSampledKeys) {
    long until = until(now);
    Map<BranchTracker, List<TaskRun>> open = new HashMap<>();
    Set<Integer> launched = new HashSet<>();
    for (TaskRun task : running.at(until)) {
      boolean overtaken = statistics.isFinished(task.partition());
      // When a stage succeeds, all that can still run are attempts that a copy overtook.
      if (state != State.SUCCEEDED || overtaken) {
        open.computeIfAbsent(branchOf(task.partition()), branch -> new ArrayList<>())
            .add(state == State.RUNNING && !overtaken ? task : stoppedAt(task, until));
      }
      if (!overtaken) {
        launched.add(task.partition());
      }
    }
    int peak = Math.max(1, slots == 0 ? running.peak() : Math.min(slots, running.peak()));
    return new StageView(
        key(),
        context,
        state,
        submitted(),
        until,
        new StageView.Scheduling(
            Math.max(slots, peak),
            slots == 0 ? peak : Math.max(1, state == State.RUNNING ? cluster.slots() : slotsAtEnd),
            meanSlots(until),
            statistics.totalMillis(),
            peak,
            Math.max(0, plannedTasks() - statistics.finished() - launched.size()),
            plannedTasks() < branches.lastEntry().getValue().branch().end(),
            cluster.tasksNeedResources()
                || submission.rdds().stream()
                    .anyMatch(rdd -> rdd.barrier() || rdd.name().startsWith("Continuous")),
            !inDoubt && (state != State.SUCCEEDED || statistics.finished() >= plannedTasks()),
            statistics::isFinished),
        branches.values().stream()
            .map(branch -> branch.view(open.getOrDefault(branch, List.of())))
            .toList(),
        matcher.match(),
        runsPython(),
        new StageView.Inputs(
            reads,
            files,
            query == null ? Map.of() : query.totals(),
            withSampledKeys ? Map.copyOf(sampledKeys) : Map.of(),
            query == null ? id -> 0 : query::taskMillisOf,
            query != null && query.lostMapOutputs(),
            query == null ? List.of() : query.recuts()),
        Map.copyOf(fatalAttempts),
        setbacks(),
        heartbeatPairs.view());
  }

  private boolean runsPython() {
    if (runsPython == null) {
      runsPython =
          submission.rdds().stream()
              .anyMatch(rdd -> PYTHON.matcher(rdd.name() + rdd.scope()).find());
    }
    return runsPython;
  }

  /** An overtaken attempt stops counting when its copy ends, even if it ignores being killed. */
  private TaskRun stoppedAt(TaskRun task, long until) {
    return task.as(
        TaskRun.Status.STOPPED, branchOf(task.partition()).endOf(task.partition(), until));
  }

  public StageRow row(long now, long lostMillis) {
    return statistics.row(
        this, state == State.RUNNING ? running.at(now) : List.of(), until(now), lostMillis);
  }

  public long until(long now) {
    return state == State.RUNNING ? Math.max(now, submitted()) : ended;
  }

  /** The time of all its attempts so far. */
  public long taskMillis(long now) {
    return statistics.allMillis()
        + (state == State.RUNNING ? running.at(now).stream().mapToLong(TaskRun::millis).sum() : 0);
  }

  /** How many slots the cluster had, on average over its life. */
  double meanSlots(long until) {
    double held =
        (state == State.RUNNING ? cluster.slotMillisUpTo(until) : slotMillisAtEnd)
            - slotMillisAtStart;
    return until > submitted() && held > 0
        ? Math.round(100 * Math.min(held / (until - submitted()), slots)) / 100.0
        : slots;
  }

  /** Made once for each match: every report asks for it, and a plan can be huge. */
  @SuppressWarnings("ReferenceEquality") // Comparing two plans would cost as much.
  Identities.Identity identity() {
    StagePlan plan = matcher.match();
    if (identity == null || plan != identified) {
      identified = plan;
      identity =
          identities.of(
              context.description(),
              plan,
              query == null ? submission.callSite() : "",
              submission.rdds());
    }
    return identity;
  }

  public String fingerprint() {
    return identity().fingerprint();
  }

  /** Whether its plan has yet to be published, as for a subquery. */
  public boolean lacksPlan() {
    StagePlan plan = matcher.match();
    return query != null && (plan == null || !plan.complete());
  }

  public boolean awaitsInspection() {
    return awaitsInspection;
  }

  public boolean hasOpenTasks() {
    return !running.isEmpty();
  }

  public boolean hasSampleOf(int task) {
    return sampledKeys.containsKey(task);
  }

  public EarlierAttempts earlierAttempts() {
    return new EarlierAttempts(fatalAttempts, reads);
  }

  public StageKey key() {
    return submission.stage();
  }

  public JobContext context() {
    return context;
  }

  public State state() {
    return state;
  }

  public long submitted() {
    return submission.time();
  }

  public int runningTasks() {
    return running.count();
  }

  public int unfinishedTasks() {
    return plannedTasks() - statistics.finished();
  }

  public int plannedTasks() {
    return submission.tasks();
  }
}
