package io.skewscope.core.engine;

import io.skewscope.core.compare.Comparisons;
import io.skewscope.core.compare.RunAccount;
import io.skewscope.core.engine.Delays.Delay;
import io.skewscope.core.engine.account.Accountant;
import io.skewscope.core.engine.account.Claims;
import io.skewscope.core.engine.account.Waited;
import io.skewscope.core.engine.tracker.Cluster;
import io.skewscope.core.engine.tracker.StageTracker;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Event.ApplicationEnded;
import io.skewscope.core.event.Event.ApplicationStarted;
import io.skewscope.core.event.Event.Configured;
import io.skewscope.core.event.Event.DriverExited;
import io.skewscope.core.event.Event.DriverExiting;
import io.skewscope.core.event.Event.DriverMetrics;
import io.skewscope.core.event.Event.DriverRunsOneJob;
import io.skewscope.core.event.Event.DriverSeen;
import io.skewscope.core.event.Event.EventsLost;
import io.skewscope.core.event.Event.ExecutorAdded;
import io.skewscope.core.event.Event.ExecutorRemoved;
import io.skewscope.core.event.Event.Heartbeat;
import io.skewscope.core.event.Event.IllegibleSetStarted;
import io.skewscope.core.event.Event.JobEnded;
import io.skewscope.core.event.Event.JobStarted;
import io.skewscope.core.event.Event.KeysSampled;
import io.skewscope.core.event.Event.LogCutOff;
import io.skewscope.core.event.Event.OutcomeDeclared;
import io.skewscope.core.event.Event.PlanChanged;
import io.skewscope.core.event.Event.Problem;
import io.skewscope.core.event.Event.QueryEnded;
import io.skewscope.core.event.Event.QueryStarted;
import io.skewscope.core.event.Event.StageCompleted;
import io.skewscope.core.event.Event.StageInspected;
import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.Event.TaskEnded;
import io.skewscope.core.event.Event.TaskStarted;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.TaskOutcome;
import io.skewscope.core.report.Ending;
import io.skewscope.core.report.Excerpt;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.Run;
import io.skewscope.core.report.Share;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.report.State;
import io.skewscope.core.report.TimeSpent;
import io.skewscope.core.sla.SlaMonitor;
import io.skewscope.core.sla.WhyLate;
import io.skewscope.core.sla.forecast.Forecast;
import io.skewscope.core.sla.history.DriftDetector;
import io.skewscope.core.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns one application's events into its {@link Report}. One thread owns it. It has no clock of
 * its own: time moves with the events and with {@link #tick}, which must never run ahead of them.
 */
public final class Engine {
  private static final int MAX_PROBLEMS = 50;

  private final Set<String> problems = new LinkedHashSet<>();
  private final Findings settled = new Findings();
  private final Pipelines pipelines = new Pipelines();
  private final Cluster cluster = new Cluster();
  private final Accountant accountant = new Accountant(cluster, this::waitEnded);
  private final Queries queries = new Queries(settled, pipelines, accountant);
  private final Jobs jobs = new Jobs();
  private final EndedTasks endedTasks = new EndedTasks();
  private final Failures failures = new Failures();
  private final Declarations declarations = new Declarations(this::note);
  private final Outcome outcome = new Outcome(failures, declarations);
  private final Handlers handlers = new Handlers();
  private final Configuration configuration;
  private final Stages stages;
  private final Delays delays;
  private final Forecasts forecasts;

  private @Nullable ApplicationStarted application;

  /** How the work stood when the events ended, before what was open was closed. */
  private Ending.@Nullable Work lastWork;

  private Run run;

  private long firstTime;
  private long now;

  private long eventsLost;
  private boolean logCutOff;

  /**
   * Makes an engine for one application.
   *
   * @param overrides settings that win over the application's own
   * @param sampler is asked for hot keys, and must answer each request with a {@link KeysSampled}
   */
  public Engine(Map<String, String> overrides, @Nullable Consumer<KeyRequest> sampler) {
    configuration = new Configuration(overrides, this::note);
    stages = new Stages(settled, queries, pipelines, accountant, sampler);
    delays = new Delays(configuration, cluster, settled.places);
    forecasts =
        new Forecasts(
            stages,
            queries,
            pipelines,
            cluster,
            configuration,
            accountant,
            () -> settled.with(stages.unsettledFindings()));
    run = configuration.run(null, 0);
    handleStages();
    handleQueries();
    handleApplication();
  }

  public void accept(Event event) {
    if (!isRepeat(event)) {
      handlers.accept(event);
    }
  }

  /** Whether this is the end of a task that has been counted already. */
  public boolean isRepeat(Event event) {
    return event instanceof TaskEnded end && endedTasks.contains(end);
  }

  private void handleStages() {
    handlers.on(TaskStarted.class, this::taskStarted);
    handlers.on(TaskEnded.class, this::taskEnded);
    handlers.on(Heartbeat.class, beat -> stages.forEach(stage -> stage.heartbeat(beat, now)));
    handlers.on(StageSubmitted.class, this::stageSubmitted);
    handlers.on(
        StageInspected.class,
        inspection -> stages.inform(inspection.stage(), now, stage -> stage.inspected(inspection)));
    handlers.on(
        KeysSampled.class,
        sample -> stages.inform(sample.stage(), now, stage -> stage.keysSampled(sample)));
    handlers.on(StageCompleted.class, this::stageCompleted);
    handlers.on(JobStarted.class, this::jobStarted);
    handlers.on(JobEnded.class, this::jobEnded);
  }

  private void handleQueries() {
    handlers.on(QueryStarted.class, this::queryStarted);
    handlers.on(
        PlanChanged.class,
        change -> queries.inform(change.executionId(), query -> query.planChanged(change.plan())));
    handlers.on(
        QueryInspected.class,
        live -> queries.inform(live.executionId(), query -> query.inspected(live.query())));
    handlers.on(
        Recut.class, recut -> queries.inform(recut.executionId(), query -> query.recut(recut)));
    handlers.on(DriverMetrics.class, this::driverMetrics);
    handlers.on(QueryEnded.class, this::queryEnded);
  }

  private void handleApplication() {
    handlers.on(Configured.class, this::configured);
    handlers.on(ApplicationStarted.class, this::applicationStarted);
    handlers.on(PolicyLoaded.class, this::policyLoaded);
    handlers.on(HistoryLoaded.class, loaded -> forecasts.learn(loaded.history()));
    handlers.on(ExecutorAdded.class, this::executorAdded);
    handlers.on(ExecutorRemoved.class, this::executorRemoved);
    handlers.on(EventsLost.class, this::eventsLost);
    handlers.on(LogCutOff.class, unused -> logCutOff = true);
    handlers.on(Problem.class, problem -> note(problem.message()));
    handlers.on(DriverRunsOneJob.class, unused -> outcome.driverRunsOneJob());
    handlers.on(OutcomeDeclared.class, this::declare);
    handlers.on(IllegibleSetStarted.class, this::illegibleSetStarted);
    handlers.on(DriverSeen.class, this::driverSeen);
    handlers.on(DriverExiting.class, outcome::driverExiting);
    handlers.on(ApplicationEnded.class, this::applicationEnded);
    handlers.on(DriverExited.class, this::driverExited);
    handlers.on(Block.class, this::begin);
  }

  /** Tells of each task whose rows would name a hot key, as often as its stage is judged. */
  public void onHotTask(Consumer<KeyRequest> keeper) {
    stages.onHotTask(keeper);
  }

  /** Whether a stage that has ended may yet get a finding from the agent's look at it. */
  public boolean awaitsInspection() {
    return stages.anyAwaitsInspection();
  }

  private void begin(Block block) {
    block.begin(now, application == null ? Excerpt.NOTHING : Excerpt.of(report()));
    settled.blocks.add(block);
  }

  public Excerpt end(Block block) {
    Report whole = snapshot();
    settled.blocks.remove(block);
    return block.excerpt(whole, unsettledFindings(delays.asTheyStand(accountant.openWaits())));
  }

  private List<Finding> unsettledFindings(List<Delay> waits) {
    List<Finding> current = new ArrayList<>(stages.unsettledFindings());
    waits.forEach(delay -> current.add(delay.finding()));
    return current;
  }

  private void taskStarted(TaskStarted start) {
    advance(start.task().launched());
    stages.taskStarted(start.task());
  }

  private void taskEnded(TaskEnded end) {
    endedTasks.add(end);
    if (end.outcome() != TaskOutcome.RESUBMITTED) {
      advance(end.time());
    }
    if (end.outcome().isFailure()) {
      failures.taskFailed(end.task().stageId(), end.error());
    }
    stages.taskEnded(end);
  }

  private void stageSubmitted(StageSubmitted submission) {
    declarations.stageSubmitted();
    failures.stageSubmitted(submission);
    stages.submit(
        submission,
        configuration,
        cluster,
        jobs.stagesBeside(submission.stage().id()),
        advance(submission.time()),
        startedAt());
  }

  private void stageCompleted(StageCompleted end) {
    advance(end.time());
    stages.complete(end, failures.stageCompleted(end));
  }

  private void jobStarted(JobStarted job) {
    failures.workStarted();
    jobs.start(job);
  }

  private void jobEnded(JobEnded end) {
    if (jobs.speaksForItself(end)) {
      workEnded("job " + end.jobId(), end.error(), configuration::error);
    }
    stages.abandon(
        jobs.end(end), advance(end.time()), end.failed() ? State.FAILED : State.SUCCEEDED);
  }

  private void queryStarted(QueryStarted start) {
    advance(start.time());
    failures.workStarted();
    if (declarations.mayLearnFrom(start) && speaksForTheRun(start.properties())) {
      declarations.queryStarted(start);
    }
    queries.start(start, configuration);
  }

  private void driverMetrics(DriverMetrics posted) {
    queries.inform(posted.executionId(), query -> query.driverMetrics(posted.values()));
    accountant.driverMetrics(posted);
  }

  private void queryEnded(QueryEnded end) {
    advance(end.time());
    declarations.queryEnded(end);
    long id = end.executionId();
    if (queries.isFirstEnd(id)) {
      workEnded("query " + id, end.error(), error -> queries.showable(id, error));
    }
    queries.end(id, end.time(), end.failed() ? State.FAILED : State.SUCCEEDED, end.error());
    stages.settleWhatIsOver(now);
  }

  private void workEnded(String what, @Nullable String error, UnaryOperator<String> showable) {
    if (error == null) {
      failures.succeeded();
    } else {
      failures.failed(what, showable.apply(error));
    }
  }

  private void applicationEnded(ApplicationEnded end) {
    advance(end.time());
    outcome.contextStopped(end.exitCode());
    finish();
  }

  /** Since when no stage has run; 0 if one runs, or if the run is over. */
  public long driverAloneSince() {
    return outcome.isOver() ? 0 : accountant.driverAloneSince();
  }

  private void driverSeen(DriverSeen seen) {
    advance(seen.time());
    accountant.driverSeen(seen);
  }

  private void waitEnded(Waited wait) {
    for (Delay delay : delays.settle(wait)) {
      settled.add(delay.finding());
      delay.claim(accountant.settledClaims());
      delay.claim(pipelines.of(delay.context(), now).claims());
    }
  }

  private void driverExited(DriverExited exit) {
    String error = exit.error() == null ? null : configuration.error(exit.error());
    outcome.driverExited(new DriverExited(exit.exitCode(), exit.signal(), error), work());
  }

  private void declare(OutcomeDeclared declaration) {
    if (queries.isFirstEnd(declaration.executionId())
        && speaksForTheRun(declaration.properties())) {
      advance(declaration.time());
      accountant.driverIsDone();
      declarations.declare(declaration);
    }
  }

  private void illegibleSetStarted(IllegibleSetStarted set) {
    queryStarted(set.query());
    if (speaksForTheRun(set.query().properties())) {
      declarations.illegibleSetStarted(set.query());
    }
  }

  /** One user of a shared server does not speak for the server. */
  private boolean speaksForTheRun(Map<String, String> sessionSettings) {
    return !configuration.contextOf(null, sessionSettings, "").tenant();
  }

  private Ending.Work work() {
    boolean open = queries.anyOpen() || jobs.anyOpenOutsideQueries();
    if (lastWork != null) {
      return lastWork;
    } else if (eventsLost > 0 && (open || queries.anyEndMissing())) {
      return Ending.Work.UNKNOWN;
    } else if (open) {
      return Ending.Work.CUT_OFF;
    }
    return failures.lastFailed() ? Ending.Work.LAST_FAILED : Ending.Work.FINISHED;
  }

  private Outcome.Verdict verdict() {
    return outcome.verdict(
        work(), configuration.isDatabricks() && stages.anySubmitted() && !logCutOff);
  }

  /** Whether a {@link DriverExited} has yet to tell the outcome. */
  public boolean awaitsExit() {
    return outcome.awaitsExit();
  }

  private void executorAdded(ExecutorAdded executor) {
    cluster.add(executor.executor(), executor.cores(), advance(executor.time()));
    accountant.executorAdded();
    forecasts.clusterGrew(now);
  }

  private void executorRemoved(ExecutorRemoved executor) {
    cluster.remove(executor.executor(), advance(executor.time()));
    stages.forEach(stage -> stage.executorLost(executor.executor()));
    accountant.executorRemoved();
  }

  private void configured(Configured configured) {
    configuration.configure(configured.properties());
    cluster.setCoresPerTask(configuration.coresPerTask());
    cluster.setTasksNeedResources(
        configured.properties().keySet().stream()
            .anyMatch(key -> key.startsWith("spark.task.resource.")));
    watchDeadline();
  }

  private void applicationStarted(ApplicationStarted start) {
    application = start;
    advance(start.time());
    accountant.applicationStarted(start.time());
    configuration.started(start);
    watchDeadline();
  }

  private void policyLoaded(PolicyLoaded loaded) {
    configuration.follow(loaded.policy());
    watchDeadline();
  }

  private void eventsLost(EventsLost lost) {
    eventsLost += lost.count();
    if (lost.count() > 0) {
      declarations.eventsLost();
    }
    queries.suspectAll(now);
    accountant.eventsLost();
    stages.forEach(StageTracker::eventsLost);
  }

  /** Judges the running stages as of this time, up to which every event has been accepted. */
  public void tick(long time) {
    tick(time, Scheduler.OF_A_LOG);
  }

  /** The same, and ends the work whose own end was lost if the scheduler has let go of it. */
  public void tick(long time, Scheduler scheduler) {
    if (!outcome.isOver()) {
      stages.abandonForgotten(scheduler::hasForgottenStage, advance(time));
      stages.tick(now);
      queries.endIdleSuspects(now, stages::runsStageOf, scheduler::hasForgottenQuery);
      if (isForecasting()) {
        forecast();
      }
    }
  }

  /** The forecast as of now, or of a moment ago. */
  public Forecast forecast() {
    if (!outcome.isOver()) {
      forecasts.refresh(startedAt(), now);
    }
    return forecasts.latest();
  }

  private void watchDeadline() {
    run = configuration.run(application, startedAt());
    pipelines.watch(configuration.sla(run.due()), startedAt(), run.mayPage(), configuration.zone());
  }

  public long startedAt() {
    return application == null ? firstTime : application.time();
  }

  /** No more events will come. An application whose end was not seen becomes {@code UNKNOWN}. */
  public void endOfEvents() {
    outcome.logEnded();
    finish();
  }

  private void finish() {
    lastWork = work();
    State cutOff = verdict().state() == State.FAILED ? State.FAILED : State.UNKNOWN;
    stages.abandon(stageId -> true, now, cutOff);
    stages.settleAll(now);
    queries.endAll(now, cutOff);
    accountant.driverIsDone();
  }

  /** Whether a tick could change anything. */
  public boolean needsTicks() {
    return stages.anyRunning() || (!outcome.isOver() && isForecasting());
  }

  /** Whether a deadline or earlier runs make each tick's forecast count. */
  public boolean isForecasting() {
    return pipelines.whole().sla().isWatching();
  }

  /** How many findings the stages that are still watched have. */
  public int findingsInProgress() {
    return stages.unsettledFindings().size();
  }

  /** The time of the latest event or tick. */
  public long now() {
    return now;
  }

  private long advance(long time) {
    firstTime = firstTime == 0 ? time : firstTime;
    now = outcome.isOver() ? now : Math.max(now, time);
    accountant.advance(now);
    return now;
  }

  private void note(String problem) {
    if (problems.size() < MAX_PROBLEMS) {
      problems.add(Words.shorten(Words.oneLine(problem), Report.Health.MAX_PROBLEM_CHARS));
    }
  }

  /** The rows that a report made now would have of them. */
  public List<StageRow> runningStages() {
    stages.catchUp(now);
    return stages.rows(now).stream().filter(row -> row.state() == State.RUNNING).toList();
  }

  public Report snapshot() {
    stages.catchUp(now);
    if (!outcome.isOver()) {
      forecasts.refreshToShow(startedAt(), now);
    }
    Report report = report();
    if (report.sla().isLate() && forecasts.subtractUsualFrom(report, outcome.isOver())) {
      report = report();
    }
    // A shared server's work is its users', and differs from day to day.
    RunAccount usual =
        outcome.isOver() && pipelines.tenants().isEmpty()
            ? pipelines.whole().sla().history().usual()
            : null;
    return usual == null
        ? report
        : report.with(Comparisons.of(usual, RunAccount.of(report), Comparisons.USUAL_TOLERANCE));
  }

  private Report report() {
    Outcome.Verdict verdict = verdict();
    State state = verdict.state();
    SlaMonitor sla = pipelines.whole().sla();
    List<Delay> waits = delays.asTheyStand(accountant.openWaits());
    List<Finding> current = unsettledFindings(waits);
    Claims claims = accountant.claims();
    waits.forEach(delay -> delay.claim(claims));
    List<Finding> findings = settled.with(current);
    List<StageRow> rows = stages.rows(now);
    Report.Totals totals =
        pipelines.whole().totals(claims, cluster.coresPerTask(), accountant.idleCoreSeconds());
    boolean sawAllWork =
        lastWork == Ending.Work.FINISHED
            && outcome.hasEnd()
            && eventsLost == 0
            && rows.size() == totals.stages();
    List<TimeSpent> time = accountant.ofRun(startedAt(), claims);
    WhyLate whyLate = forecasts.whyLate(time, outcome.isOver());
    return new Report(
        Report.SCHEMA_VERSION,
        new Report.Application(
            application == null ? "" : application.id(),
            application == null ? null : application.attempt(),
            configuration.clusterOf(application),
            configuration.applicationName(),
            configuration.pipeline(),
            null,
            configuration.settings().labels(),
            configuration.labelsFromPolicy(
                configuration.pipeline(), configuration.settings().labels()),
            configuration.sparkVersion(),
            state,
            verdict.ending(),
            Instant.ofEpochMilli(startedAt()),
            outcome.hasEnd() ? Instant.ofEpochMilli(now) : null,
            Instant.ofEpochMilli(now),
            cluster.peakSlots()),
        run,
        totals,
        time,
        sla.report(now, state, findings, current, whyLate),
        shares(state, findings, current, waits, whyLate),
        run.kind() == Run.Purpose.SCHEDULED
            ? DriftDetector.detect(sla.history(), findings, rows, sla.allowedMillis())
            : List.of(),
        FixFitter.fit(findings, rows, sawAllWork),
        queries.rows(now),
        rows,
        configuration.speedSettings(),
        null,
        new Report.Health(eventsLost + (logCutOff ? 1 : 0), List.copyOf(problems)));
  }

  private List<Share> shares(
      State state,
      List<Finding> findings,
      List<Finding> current,
      List<Delay> waits,
      WhyLate whyLate) {
    List<Share> shares = new ArrayList<>();
    if (!pipelines.tenants().isEmpty()) {
      shares.add(
          share(
              configuration.pipeline(), pipelines.own(), state, findings, current, waits, whyLate));
      pipelines
          .tenants()
          .forEach(
              (name, tenant) ->
                  shares.add(
                      share(name, tenant, state, findings, current, waits, WhyLate.UNKNOWN)));
    }
    return List.copyOf(shares);
  }

  private Share share(
      String pipeline,
      PipelineUsage usage,
      State state,
      List<Finding> findings,
      List<Finding> current,
      List<Delay> waits,
      WhyLate whyLate) {
    Claims claims = stages.claimsOf(usage);
    waits.stream()
        .filter(delay -> delay.context().pipeline().equals(pipeline))
        .forEach(delay -> delay.claim(claims));
    boolean own = usage == pipelines.own();
    State itsState = own ? state : usage.state();
    Map<String, String> labels = own ? configuration.settings().labels() : usage.labels();
    return new Share(
        pipeline,
        labels,
        configuration.labelsFromPolicy(pipeline, labels),
        itsState,
        Instant.ofEpochMilli(own ? now : usage.lastActive(now)),
        usage.totals(claims, cluster.coresPerTask(), own ? accountant.idleCoreSeconds() : null),
        usage
            .sla()
            .report(now, state == State.RUNNING ? state : itsState, findings, current, whyLate));
  }
}
