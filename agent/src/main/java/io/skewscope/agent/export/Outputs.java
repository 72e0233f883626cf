package io.skewscope.agent.export;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Output;
import io.skewscope.core.event.Event;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Report;
import io.skewscope.core.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;

/** All of the agent's outputs. Each reads the same report, and one that fails stops no other. */
public final class Outputs implements Output {
  private final Health health;
  private final DriverLog log = new DriverLog();
  private final Optional<Metrics> metrics;
  private final Optional<Server> server;
  private final Optional<Pusher> pusher;
  private final Optional<ReportStore> store;
  private final Optional<HistoryLoader> history;
  private volatile Report latest;

  public Outputs(Report first, Settings settings, SparkConf conf, Inbox inbox, Health health) {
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
                        new ReportStore(new HadoopFolder(folder, conf), health, System::nanoTime)));
    history =
        open(
            Component.HISTORY,
            () ->
                dir.map(
                    folder ->
                        new HistoryLoader(
                            new HadoopFolder(folder, conf), application, inbox, health)));
    pusher =
        open(
            Component.PUSH,
            () ->
                Optional.ofNullable(settings.push())
                    .filter(push -> metrics.isPresent())
                    .map(push -> new Pusher(push, application, scrape, health)));
    health.guard(Component.ENGINE, () -> log.started(first, server.map(Server::url).orElse(null)));
  }

  private <T> Optional<T> open(Component component, Health.Attempt<Optional<T>> opening) {
    return health.attempt(component, Optional.empty(), opening);
  }

  @Override
  public void observe(Event event) {
    health.guard(Component.METRICS, () -> metrics.ifPresent(all -> all.observe(event)));
  }

  @Override
  public void publish(Report report) {
    latest = report;
    health.guard(Component.METRICS, () -> metrics.ifPresent(all -> all.publish(report)));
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
    health.guard(Component.ENGINE, () -> log.ended(latest));
    health.guard(Component.PUSH, () -> pusher.ifPresent(Pusher::close));
    health.guard(Component.STORE, () -> store.ifPresent(ReportStore::close));
    health.guard(Component.METRICS, () -> metrics.ifPresent(Metrics::close));
  }
}
