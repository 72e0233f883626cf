package io.skewscope.agent.export;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Output;
import io.skewscope.core.config.Settings;
import io.skewscope.core.event.Event;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Report;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** All of the agent's outputs. Each reads the same report, and one that fails stops no other. */
public final class Outputs implements Output {
  private final Health health;
  private final BooleanSupplier awaitsExit;
  private final DriverLog log = new DriverLog();
  private final Optional<Metrics> metrics;
  private final Optional<Server> server;
  private final Optional<Pusher> pusher;
  private final Optional<ReportStore> store;
  private final Optional<HistoryLoader> history;
  private volatile Report latest;

  /** While {@code awaitsExit} holds, the report may yet change after {@link #close}. */
  public Outputs(
      Report first,
      Settings settings,
      HadoopAccess hadoop,
      BooleanSupplier awaitsExit,
      Inbox inbox,
      Health health) {
    this.awaitsExit = awaitsExit;
    this.health = health;
    latest = first;
    Report.Application application = first.application();
    Optional<String> dir = Optional.ofNullable(settings.dir());
    metrics =
        open(Component.METRICS, () -> Optional.of(new Metrics(first, dir.isPresent(), health)));
    Supplier<String> scrape = () -> metrics.orElseThrow().scrape();
    server =
        open(
            Component.SERVER,
            () ->
                settings.port() < 0
                    ? Optional.empty()
                    : Server.start(settings, scrape, () -> latest, health));
    store =
        open(
            Component.STORE,
            () ->
                dir.map(
                    folder ->
                        new ReportStore(
                            new HadoopFolder(folder, hadoop), health, System::nanoTime)));
    pusher =
        open(
            Component.PUSH,
            () ->
                Optional.ofNullable(settings.push())
                    .filter(push -> metrics.isPresent())
                    .map(push -> new Pusher(push, first, scrape, health)));
    history =
        open(
            Component.HISTORY,
            () ->
                dir.map(
                    folder ->
                        new HistoryLoader(
                            new HadoopFolder(folder, hadoop), application, inbox, health)));
    health.guard(
        Component.ENGINE,
        () ->
            log.started(
                first, server.orElse(null), settings.showsTab(), awaitsExit.getAsBoolean()));
  }

  private <T> Optional<T> open(Component component, Callable<Optional<T>> opening) {
    return health.attempt(component, Optional.empty(), opening);
  }

  public String hiddenSummary() {
    return DriverLog.hiddenSummaryOf(latest);
  }

  public Report latest() {
    return latest;
  }

  @Override
  public void observe(Event event) {
    health.guard(Component.METRICS, () -> metrics.ifPresent(all -> all.observe(event)));
  }

  @Override
  public void publish(Report report) {
    latest = report;
    health.guard(Component.METRICS, () -> metrics.ifPresent(all -> all.publish(report)));
    health.guard(Component.PUSH, () -> pusher.ifPresent(gateway -> gateway.publish(report)));
    health.guard(Component.STORE, () -> store.ifPresent(files -> files.publish(report)));
    // The engine's own problems are bad settings that a query has SET.
    report.health().problems().forEach(problem -> health.problem(Component.SETTINGS, problem));
    List<Finding> fresh = log.publish(report);
    metrics.ifPresent(all -> all.count(fresh));
  }

  @Override
  public void close() {
    health.guard(Component.HISTORY, () -> history.ifPresent(HistoryLoader::close));
    health.guard(Component.SERVER, () -> server.ifPresent(Server::close));
    if (awaitsExit.getAsBoolean()) {
      health.guard(Component.PUSH, () -> pusher.ifPresent(Pusher::close));
      health.guard(Component.STORE, () -> store.ifPresent(ReportStore::flush));
    } else {
      closeForGood();
    }
  }

  /** After {@link #close}, tells of the outcome that the driver's exit has decided. */
  public void conclude(Report report) {
    latest = report;
    health.guard(Component.METRICS, () -> metrics.ifPresent(all -> all.publish(report)));
    health.guard(Component.PUSH, () -> pusher.ifPresent(gateway -> gateway.pushAgain(report)));
    health.guard(Component.STORE, () -> store.ifPresent(files -> files.publish(report)));
    closeForGood();
  }

  private void closeForGood() {
    health.guard(Component.ENGINE, () -> log.ended(latest));
    health.guard(Component.PUSH, () -> pusher.ifPresent(Pusher::close));
    health.guard(Component.STORE, () -> store.ifPresent(ReportStore::close));
    health.guard(Component.METRICS, () -> metrics.ifPresent(Metrics::close));
  }
}
