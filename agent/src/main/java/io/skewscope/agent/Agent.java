package io.skewscope.agent;

import io.skewscope.agent.exit.ExitHook;
import io.skewscope.agent.exit.Launch;
import io.skewscope.agent.exit.PythonExit;
import io.skewscope.agent.export.HadoopAccess;
import io.skewscope.agent.export.Outputs;
import io.skewscope.agent.export.PolicyLoader;
import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.EngineLoop;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Questions;
import io.skewscope.agent.run.Threads;
import io.skewscope.agent.spark.Driver;
import io.skewscope.agent.spark.DriverWatch;
import io.skewscope.agent.spark.EventIntake;
import io.skewscope.agent.spark.Executors;
import io.skewscope.agent.spark.Inspector;
import io.skewscope.agent.spark.Scala;
import io.skewscope.agent.ui.LiveTab;
import io.skewscope.core.config.PlatformName;
import io.skewscope.core.config.Redactor;
import io.skewscope.core.config.Settings;
import io.skewscope.core.engine.Block;
import io.skewscope.core.engine.Engine;
import io.skewscope.core.engine.PolicyLoaded;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Event.ApplicationEnded;
import io.skewscope.core.event.Event.ApplicationStarted;
import io.skewscope.core.event.Event.Configured;
import io.skewscope.core.event.Event.DriverExited;
import io.skewscope.core.event.Event.DriverRunsOneJob;
import io.skewscope.core.event.KeyShare;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.jspecify.annotations.Nullable;

/** The agent of one SparkContext: wires its parts together, and stops them with the application. */
public final class Agent implements Consumer<SparkListenerEvent> {
  /** The most that the application's exit waits for the last events and the final report. */
  private static final long EXIT_WAIT_MILLIS = 4000;

  /** The applications that have an agent, so that a listener named twice acts once. */
  private static final Map<String, Agent> ATTACHED = new ConcurrentHashMap<>();

  /** The most that a question waits for Spark's events. */
  private static final long ANSWER_WAIT_SECONDS = 60;

  private static volatile Consumer<Agent> observer = agent -> {};

  /** Where the application's end has used up the wait, the exit code still gets this long. */
  private static final long OUTCOME_WAIT_MILLIS = 1000;

  /** The JVM's exit speaks for its last application, which has stopped and is waiting for it. */
  private static final AtomicReference<@Nullable Agent> AWAITING_EXIT = new AtomicReference<>();

  private final ApplicationStarted application;
  private final Settings settings;
  private final Inbox inbox = new Inbox();
  private final Health health;
  private final Driver driver;
  private final DriverWatch watch;
  private final HadoopAccess hadoop;
  private final Inspector inspector;
  private final EventIntake intake;
  private final Optional<PolicyLoader> policy;
  private final Thread engineThread;
  private final ExitHook exitHook;
  private final Questions questions = new Questions();
  private final Redactor redactor;
  private final AtomicBoolean released = new AtomicBoolean();

  /** Brings the driver's exit to the outputs after the engine's thread has ended. */
  private final AtomicReference<@Nullable Consumer<DriverExited>> conclusion =
      new AtomicReference<>();

  private volatile long waitedNanos;
  private volatile boolean seesExit;
  private volatile boolean followsPython;
  private volatile @Nullable Outputs opened;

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
            org.apache.spark.package$.MODULE$.SPARK_VERSION());
    if (!settings.enabled() || ATTACHED.containsKey(application.id())) {
      return event -> {};
    }
    giveUpOnExit(AWAITING_EXIT.getAndSet(null));
    Agent agent = new Agent(conf.clone(), properties, settings, warnings, application);
    ATTACHED.put(application.id(), agent);
    agent.health.guard(Component.EXIT, agent.exitHook::add);
    agent.health.guard(Component.LISTENER, () -> observer.accept(agent));
    agent.engineThread.start();
    return agent;
  }

  /** Attaches to a context that has started without an agent. Its run is counted from now on. */
  public static void attachLate(SparkContext context) {
    if (attach(context.conf()) instanceof Agent agent) {
      agent.inbox.add(agent.application);
      context.addSparkListener(
          new SparkFirehoseListener() {
            @Override
            public void onEvent(SparkListenerEvent event) {
              agent.health.guard(Component.LISTENER, () -> agent.accept(event));
            }
          });
      Executors.of(context, agent.application.time()).forEach(agent.inbox::add);
    }
  }

  /** Tells of each agent that runs now or later, in place of any earlier observer. */
  public static void observe(Consumer<Agent> next) {
    observer = next;
    ATTACHED.values().forEach(next);
  }

  private Agent(
      SparkConf conf,
      Map<String, String> properties,
      Settings settings,
      List<String> warnings,
      ApplicationStarted application) {
    this.application = application;
    this.settings = settings;
    redactor = new Redactor(properties);
    health = new Health(inbox, redactor);
    warnings.forEach(warning -> health.problem(Component.SETTINGS, warning));
    inbox.add(new Configured(properties));
    driver = new Driver(application.id());
    hadoop = new HadoopAccess(conf, driver::hadoopConfiguration);
    inspector = new Inspector(driver, settings, inbox, health);
    intake = new EventIntake(inbox, inspector, health);
    engineThread = Threads.daemon("engine", Component.ENGINE, health, this::runEngine);
    Launch launch = health.attempt(Component.EXIT, new Launch(false, false), Launch::detect);
    seesExit =
        launch.runsOneJob()
            && properties.keySet().stream().noneMatch(PlatformName::isOfDatabricksCluster);
    watch = new DriverWatch(Thread.currentThread(), seesExit);
    exitHook = new ExitHook(launch, health, this::tellOfExit, this::finishAtExit);
    if (seesExit) {
      inbox.add(new DriverRunsOneJob());
    }
    policy =
        Optional.ofNullable(settings.policy()).map(uri -> new PolicyLoader(uri, hadoop, health));
  }

  private void runEngine() {
    try (inspector) {
      inspector.findDriver();
      Engine engine = new Engine(Map.of(), settings.sampleKeys() ? inspector::sample : null);
      engine.onHotTask(inspector::keep);
      policy.ifPresent(loader -> engine.accept(new PolicyLoaded(loader.await())));
      new EngineLoop(engine, inbox, questions, driver, watch, health)
          .run(first -> open(first, engine));
    } finally {
      release();
    }
  }

  private Outputs open(Report first, Engine engine) {
    Outputs outputs = new Outputs(first, settings, hadoop, engine::awaitsExit, inbox, health);
    opened = outputs;
    if (settings.showsTab()) {
      health.guard(
          Component.SERVER,
          () -> LiveTab.attachWhenStarted(driver, outputs::latest, settings, health));
    }
    conclusion.set(
        exit -> {
          synchronized (engine) {
            if (engine.awaitsExit()) {
              engine.accept(exit);
              outputs.conclude(engine.snapshot());
            }
          }
        });
    return outputs;
  }

  public boolean isRunning() {
    return !released.get();
  }

  /** Has the engine answer, once it has every event that Spark has posted so far. */
  public <T> T ask(Function<Engine, T> question) {
    CompletableFuture<T> answer = questions.ask(question);
    inbox.wake();
    return answer.orTimeout(ANSWER_WAIT_SECONDS, TimeUnit.SECONDS).join();
  }

  public void begin(Block block) {
    inbox.add(block);
  }

  /** From now on, the latest hot partitions stay readable for {@link #hotKeys}. */
  public void keepHotShuffles() {
    health.guard(Component.KEY_SAMPLE, inspector::keepHotShuffles);
  }

  public List<HotKey.Other> hotKeys(Finding finding) {
    String columns = String.join(", ", finding.where().keys());
    Integer stageId = finding.source().stageId();
    return (stageId == null ? List.<KeyShare>of() : inspector.keysOf(stageId))
        .stream()
            .map(
                key ->
                    new HotKey.Other(
                        redactor.isSecret(columns, key.literal())
                            ? Redactor.REDACTED
                            : key.literal(),
                        key.share()))
            .toList();
  }

  /** Takes the outcome from the Python process, unless this JVM's own exit tells it. */
  public void follow(PythonExit python) {
    if (!seesExit) {
      seesExit = true;
      followsPython = true;
      exitHook.deferTo(python);
      watch.driverRunsOneJob();
      inbox.add(new DriverRunsOneJob());
    }
  }

  /**
   * Does at once what the JVM's exit would, since that comes only after Python has gone. Returns
   * the run's summary if PySpark hides it, else nothing.
   */
  public String pythonExited(DriverExited exit) {
    if (followsPython) {
      tellOfExit(exit);
      finishAtExit(exit);
      exitHook.remove();
    }
    Outputs told = opened;
    return followsPython && told != null ? told.hiddenSummary() : "";
  }

  @Override
  public void accept(SparkListenerEvent event) {
    try {
      if (event instanceof SparkListenerTaskStart || event instanceof SparkListenerTaskEnd) {
        intake.accept(event);
      } else {
        acceptRareEvent(event);
      }
    } catch (Throwable fault) {
      health.fault(Component.LISTENER, fault);
      replace(event);
    } finally {
      if (event instanceof SparkListenerApplicationEnd) {
        stop();
      }
    }
  }

  private void acceptRareEvent(SparkListenerEvent event) {
    exitHook.watchMain();
    if (event instanceof SparkListenerJobStart) {
      hadoop.jobIsAtWork();
    }
    exitHook.afterAnyExit(() -> intake.accept(event));
  }

  /** Without a start and an end there would be no report to tell of the loss. */
  private void replace(SparkListenerEvent lost) {
    if (lost instanceof SparkListenerApplicationStart) {
      inbox.add(application);
    } else if (lost instanceof SparkListenerApplicationEnd) {
      inbox.add(new ApplicationEnded(System.currentTimeMillis(), 0));
    } else {
      inbox.countDropped();
    }
  }

  private void stop() {
    long start = System.nanoTime();
    try {
      awaitEngine(start + TimeUnit.MILLISECONDS.toNanos(EXIT_WAIT_MILLIS));
    } finally {
      waitedNanos = System.nanoTime() - start;
      release();
    }
  }

  private void tellOfExit(Event exit) {
    inbox.add(exit);
    inbox.wake();
  }

  private synchronized void finishAtExit(DriverExited exit) {
    long deadline =
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(EXIT_WAIT_MILLIS) - waitedNanos;
    hadoop.jobIsAtWork();
    // Spark's own hook may be waiting for a listener that is far behind, and our events with it.
    exitHook.awaitAtNoCost(engineThread);
    awaitEngine(deadline);
    long least = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(OUTCOME_WAIT_MILLIS);
    Thread concluding = conclude(exit);
    Threads.join(concluding, deadline - least > 0 ? deadline : least);
    exitHook.awaitAtNoCost(concluding);
    if (concluding.isAlive()) {
      health.problem(
          Component.EXIT, "Gave up waiting for the final report to be stored and pushed.");
    }
  }

  /** Returns the thread that does it, so that a store which hangs holds up nobody. */
  private Thread conclude(DriverExited exit) {
    Runnable work =
        () -> {
          Threads.join(
              engineThread, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(EXIT_WAIT_MILLIS));
          Consumer<DriverExited> last = conclusion.getAndSet(null);
          if (last != null && !engineThread.isAlive()) {
            last.accept(exit);
          }
        };
    return Threads.start("outcome", Component.EXIT, health, work);
  }

  private void awaitEngine(long deadline) {
    try {
      hadoop.jobIsAtWork();
      inbox.wake();
      policy.ifPresent(PolicyLoader::close);
      Threads.join(engineThread, deadline);
    } finally {
      engineThread.interrupt();
    }
  }

  /** Leaves no thread or port of this application in a JVM that goes on. */
  private void release() {
    if (released.getAndSet(true)) {
      return;
    }
    inbox.close();
    ATTACHED.remove(application.id());
    if (seesExit) {
      giveUpOnExit(AWAITING_EXIT.getAndSet(this));
    } else {
      exitHook.remove();
    }
  }

  private static void giveUpOnExit(@Nullable Agent earlier) {
    if (earlier != null) {
      earlier.exitHook.remove();
      var unused = earlier.conclude(DriverExited.UNKNOWN);
    }
  }
}
