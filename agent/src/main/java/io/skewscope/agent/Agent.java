package io.skewscope.agent;

import io.skewscope.agent.export.Outputs;
import io.skewscope.agent.export.PolicyLoader;
import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.EngineLoop;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Threads;
import io.skewscope.agent.spark.Driver;
import io.skewscope.agent.spark.EventIntake;
import io.skewscope.agent.spark.Inspector;
import io.skewscope.agent.spark.Scala;
import io.skewscope.core.engine.Engine;
import io.skewscope.core.event.Event.ApplicationEnded;
import io.skewscope.core.event.Event.ApplicationStarted;
import io.skewscope.core.event.Event.Configured;
import io.skewscope.core.event.Event.PolicyLoaded;
import io.skewscope.core.settings.Redactor;
import io.skewscope.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;

/** The agent of one SparkContext: wires its parts together, and stops them with the application. */
public final class Agent implements Consumer<SparkListenerEvent> {
  /** The most that the application's exit waits for the last events and the final report. */
  private static final long EXIT_WAIT_MILLIS = 4000;

  /** The applications that have an agent, so that a listener named twice acts once. */
  private static final Set<String> ATTACHED = ConcurrentHashMap.newKeySet();

  private final ApplicationStarted application;
  private final Settings settings;
  private final SparkConf conf;
  private final Inbox inbox = new Inbox();
  private final Health health;
  private final Driver driver;
  private final Inspector inspector;
  private final EventIntake intake;
  private final Optional<PolicyLoader> policy;
  private final Thread engineThread;

  /** Waits for the final report where a full listener bus has dropped the application's end. */
  private final Thread exitHook;

  private final AtomicBoolean released = new AtomicBoolean();

  /** Called by name from the listener. Does as little as it can on the thread that starts Spark. */
  public static Consumer<SparkListenerEvent> attach(SparkConf conf) {
    Map<String, String> properties = Scala.properties(conf);
    List<String> warnings = new ArrayList<>();
    Settings settings = Settings.read(properties, warnings::add);
    ApplicationStarted application =
        new ApplicationStarted(
            System.currentTimeMillis(),
            properties.getOrDefault("spark.app.id", "unknown"),
            properties.get("spark.app.attempt.id"),
            properties.getOrDefault("spark.app.name", ""),
            "");
    if (!settings.enabled() || ATTACHED.contains(application.id())) {
      return event -> {};
    }
    Agent agent = new Agent(conf.clone(), properties, settings, warnings, application);
    ATTACHED.add(application.id());
    agent.engineThread.start();
    return agent;
  }

  private Agent(
      SparkConf conf,
      Map<String, String> properties,
      Settings settings,
      List<String> warnings,
      ApplicationStarted application) {
    this.application = application;
    this.settings = settings;
    this.conf = conf;
    health = new Health(inbox, new Redactor(properties));
    warnings.forEach(warning -> health.problem(Component.SETTINGS, warning));
    inbox.add(new Configured(properties));
    driver = new Driver(application.id());
    inspector = new Inspector(driver, settings, inbox, health);
    intake = new EventIntake(inbox, inspector, health);
    engineThread = Threads.daemon("engine", Component.ENGINE, health, this::runEngine);
    exitHook = Threads.daemon("exit", Component.ENGINE, health, () -> awaitEngine(exitDeadline()));
    policy = Optional.ofNullable(settings.policy()).map(uri -> new PolicyLoader(uri, conf, health));
  }

  private void runEngine() {
    try (inspector) {
      health.guard(Component.ENGINE, () -> Runtime.getRuntime().addShutdownHook(exitHook));
      inspector.findDriver();
      Engine engine = new Engine(Map.of(), settings.sampleKeys() ? inspector::sample : null);
      policy.ifPresent(loader -> engine.accept(new PolicyLoaded(loader.await())));
      new EngineLoop(engine, inbox, driver, health)
          .run(first -> new Outputs(first, settings, conf, inbox, health));
    } finally {
      release();
    }
  }

  @Override
  public void accept(SparkListenerEvent event) {
    try {
      intake.accept(event);
    } catch (Throwable fault) {
      health.fault(Component.LISTENER, fault);
      replace(event);
    } finally {
      if (event instanceof SparkListenerApplicationEnd) {
        stop();
      }
    }
  }

  /** Without a start and an end there would be no report to tell of the loss. */
  private void replace(SparkListenerEvent lost) {
    if (lost instanceof SparkListenerApplicationStart) {
      inbox.add(application);
    } else if (lost instanceof SparkListenerApplicationEnd) {
      inbox.add(new ApplicationEnded(System.currentTimeMillis()));
    } else {
      inbox.countDropped();
    }
  }

  private void stop() {
    long deadline = exitDeadline();
    try {
      inbox.wake();
      policy.ifPresent(PolicyLoader::close);
      awaitEngine(deadline);
    } finally {
      engineThread.interrupt();
      release();
    }
  }

  private static long exitDeadline() {
    return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(EXIT_WAIT_MILLIS);
  }

  private void awaitEngine(long deadline) {
    try {
      TimeUnit.NANOSECONDS.timedJoin(engineThread, deadline - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Leaves nothing of this application in a JVM that goes on. */
  private void release() {
    if (released.getAndSet(true)) {
      return;
    }
    inbox.close();
    ATTACHED.remove(application.id());
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      // The hook is running, and ends with the engine's thread.
    }
  }
}
