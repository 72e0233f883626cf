package io.skewscope.bench.agent;

import io.skewscope.SkewListener;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.apache.spark.status.AppStatusListener;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.util.JsonProtocol;
import org.apache.spark.util.kvstore.InMemoryStore;
import scala.Option;

/**
 * What a task costs each listener, on the same events in one run. It counts CPU time by thread,
 * which JMH cannot do for threads that the listener starts itself.
 */
public final class ListenerBenchmark {
  private static final int TASKS = 50_000;
  private static final String AGENT = "Skewscope";
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** How the events come: so many at once, then a pause. */
  private enum Pace {
    STEADY("10,000 tasks a second, in lots of 100", 1, 5, 200, 10),
    /** It is over in 5 ms, so the machine's scheduler sways a single round. */
    BURST("a burst of 100,000 events", 9, 25, 2 * TASKS, 0);

    private final String title;
    private final int warmUps;
    private final int rounds;
    private final int eventsAtOnce;
    private final int pauseMillis;

    Pace(String title, int warmUps, int rounds, int eventsAtOnce, int pauseMillis) {
      this.title = title;
      this.warmUps = warmUps;
      this.rounds = rounds;
      this.eventsAtOnce = eventsAtOnce;
      this.pauseMillis = pauseMillis;
    }
  }

  private record Cost(double onBus, double inAll) {}

  private ListenerBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    RecordedStage stage = RecordedStage.of(Path.of(arguments[0]), TASKS);
    for (Pace pace : List.of(Pace.BURST, Pace.STEADY)) {
      compare(stage, pace);
    }
  }

  private static void compare(RecordedStage stage, Pace pace) throws Exception {
    Map<String, List<Cost>> costs = new LinkedHashMap<>();
    for (int round = 0; round < pace.warmUps + pace.rounds; round++) {
      for (String name :
          List.of("an empty listener", "sparkMeasure 0.28", "AppStatusListener", AGENT)) {
        Cost cost = measure(name, stage, pace);
        if (round >= pace.warmUps) {
          costs.computeIfAbsent(name, unused -> new ArrayList<>()).add(cost);
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%nCPU ns for each task's start and end, at %s; the median of %d%n%-20s %8s %12s%n",
        pace.title,
        pace.rounds,
        "",
        "bus",
        "all threads");
    costs.forEach(
        (name, all) ->
            System.out.printf(
                Locale.ROOT,
                "%-20s %,8.0f %,12.0f%n",
                name,
                median(all, Cost::onBus),
                median(all, Cost::inAll)));
  }

  private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
    return Meter.median(costs.stream().mapToDouble(figure));
  }

  private static Cost measure(String name, RecordedStage stage, Pace pace) throws Exception {
    SparkConf conf = LocalAgent.conf(true).set("spark.appStateStore.asyncTracking.enable", "false");
    SparkListenerInterface listener = create(name, conf);
    ReplayListenerBus bus = new ReplayListenerBus();
    post(stage.before(), bus, listener);
    awaitAgent(name, 0);
    long othersBefore = Meter.agentCpuNanos();
    double onBus = 0;
    for (int first = 0; first < 2 * TASKS; first += pace.eventsAtOnce) {
      long start = THREADS.getCurrentThreadCpuTime();
      post(stage.tasks().subList(first, first + pace.eventsAtOnce), bus, listener);
      onBus += (double) (THREADS.getCurrentThreadCpuTime() - start);
      Thread.sleep(pace.pauseMillis);
    }
    awaitAgent(name, TASKS);
    double others = (double) (Meter.agentCpuNanos() - othersBefore);
    bus.doPostEvent(
        listener,
        JsonProtocol.sparkEventFromJson(
            "{\"Event\":\"SparkListenerApplicationEnd\",\"Timestamp\":1}"));
    return new Cost(onBus / TASKS, (onBus + others) / TASKS);
  }

  private static void post(
      List<SparkListenerEvent> events, ReplayListenerBus bus, SparkListenerInterface listener) {
    for (SparkListenerEvent event : events) {
      bus.doPostEvent(listener, event);
    }
  }

  private static SparkListenerInterface create(String name, SparkConf conf)
      throws ReflectiveOperationException {
    return switch (name) {
      case AGENT -> new SkewListener(conf);
      case "sparkMeasure 0.28" ->
          Class.forName("ch.cern.sparkmeasure.TaskInfoRecorderListener")
              .asSubclass(SparkListenerInterface.class)
              .getConstructor()
              .newInstance();
      case "AppStatusListener" ->
          new AppStatusListener(
              new ElementTrackingStore(new InMemoryStore(), conf),
              conf,
              true,
              Option.empty(),
              Option.empty());
      default -> new SparkListener() {};
    };
  }

  private static void awaitAgent(String name, int tasks) throws InterruptedException {
    if (name.equals(AGENT)) {
      LocalAgent.awaitTasks(tasks);
    }
  }
}
