package io.skewscope.agent.spark;

import io.skewscope.agent.run.Lookout;
import io.skewscope.core.event.DriverActivity;
import io.skewscope.core.event.Event.DriverSeen;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the driver's threads now and then while no stage runs, and at the processor time of the
 * job's own code. It keeps nothing of a stack but one {@link DriverActivity}.
 */
public final class DriverWatch implements Lookout {
  private static final long SHORTEST_PAUSE_MILLIS = 900;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  /** A look stops all of the JVM's threads, so looks get no more than a hundredth of the time. */
  private static final int REST_PER_LOOK = 100;

  private static final int MAX_FRAMES = 256;

  /** On a busy machine, code that only computes gets not much more of a core than this. */
  private static final double BUSY_SHARE = 0.2;

  private static final String STARTED_BY_PYTHON = "org.apache.spark.api.python.PythonGatewayServer";
  private static final String STARTS_PYTHON = "org.apache.spark.deploy.PythonRunner";

  private final long jobThread;
  private volatile boolean runsOneJob;
  private @Nullable ProcessHandle python;
  private boolean lookedForPython;
  private @Nullable DriverActivity last;
  private boolean wasInSpark;
  private long lastLook;
  private long lastTookMillis;
  private long sameSince;
  private long nextLook;
  private long usedNanos;

  /** The job's thread is the one that started Spark. */
  public DriverWatch(Thread jobThread, boolean runsOneJob) {
    this.jobThread = jobThread.getId();
    this.runsOneJob = runsOneJob;
  }

  public void driverRunsOneJob() {
    runsOneJob = true;
  }

  @Override
  public Optional<DriverSeen> look(long aloneSince, long now) {
    if (now < nextLook || now - aloneSince < SHORTEST_PAUSE_MILLIS) {
      return Optional.empty();
    }
    // In case this look fails.
    nextLook = now + LONGEST_PAUSE_MILLIS;
    ThreadMXBean jvm = ManagementFactory.getThreadMXBean();
    long start = System.nanoTime();
    List<ThreadInfo> threads =
        Stream.of(jvm.dumpAllThreads(false, false, MAX_FRAMES))
            .filter(thread -> !thread.getThreadName().startsWith("skewscope-"))
            .toList();
    long tookMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    if (!lookedForPython) {
      lookedForPython = true;
      findPython(threads);
    }
    long used = Math.max(0, jvm.getThreadCpuTime(jobThread)) + pythonsNanos();
    boolean sameGap = lastLook >= aloneSince;
    DriverActivity activity = sparksWork(threads);
    boolean inSpark = threads.stream().anyMatch(one -> DriverStacks.isInSpark(one.getStackTrace()));
    // The processor time between two looks is the job's own only if Spark had neither of them.
    if (activity == null && sameGap && !inSpark && !wasInSpark) {
      activity = ownCode(threads, (used - usedNanos) / 1e6 / (double) (now - lastLook));
    }
    // After a long pause, a change may have come at any time.
    boolean unchanged = sameGap && activity == last;
    long since =
        Math.max(
            Math.max(aloneSince, lastLook),
            now - (unchanged ? 2 * LONGEST_PAUSE_MILLIS : 2 * SHORTEST_PAUSE_MILLIS));
    sameSince = unchanged ? sameSince : now;
    long pause = Math.min(LONGEST_PAUSE_MILLIS, (now - sameSince) / 20);
    // One slow look may only have waited for the garbage collector.
    long rest = REST_PER_LOOK * Math.min(tookMillis, lastTookMillis);
    nextLook = now + Math.max(Math.max(SHORTEST_PAUSE_MILLIS, pause), rest);
    lastTookMillis = tookMillis;
    last = activity;
    wasInSpark = inSpark;
    lastLook = now;
    usedNanos = used;
    return Optional.ofNullable(activity).map(seen -> new DriverSeen(now, since, seen));
  }

  private static @Nullable DriverActivity sparksWork(List<ThreadInfo> threads) {
    return threads.stream()
        .map(
            thread ->
                DriverStacks.activityOf(
                    thread.getStackTrace(), thread.getThreadState() == Thread.State.RUNNABLE))
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private @Nullable DriverActivity ownCode(List<ThreadInfo> threads, double shareOfACore) {
    if (shareOfACore > BUSY_SHARE) {
      return DriverActivity.COMPUTING;
    }
    // Under Python, the JVM's main thread reads its input only to learn of Python's end.
    boolean interactive =
        python == null
            && threads.stream()
                .filter(thread -> thread.getThreadId() == jobThread)
                .anyMatch(thread -> DriverStacks.readsInput(thread.getStackTrace()));
    return runsOneJob && !interactive ? DriverActivity.WAITING : null;
  }

  private void findPython(List<ThreadInfo> threads) {
    if (anyRuns(STARTED_BY_PYTHON, threads)) {
      python = ProcessHandle.current().parent().filter(DriverWatch::isPython).orElse(null);
      // A notebook's kernel is started as a module, and a shell without a file.
      runsOneJob |=
          Optional.ofNullable(python)
              .flatMap(process -> process.info().arguments())
              .flatMap(all -> Stream.of(all).filter(word -> !word.equals("-u")).findFirst())
              .filter(first -> first.endsWith(".py"))
              .isPresent();
    } else if (anyRuns(STARTS_PYTHON, threads)) {
      python =
          ProcessHandle.current()
              .children()
              .filter(DriverWatch::isPython)
              .min(Comparator.comparing(child -> child.info().startInstant().orElse(Instant.MAX)))
              .orElse(null);
    }
  }

  private static boolean anyRuns(String className, List<ThreadInfo> threads) {
    return threads.stream()
        .flatMap(thread -> Stream.of(thread.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().startsWith(className));
  }

  private static boolean isPython(ProcessHandle process) {
    return process.info().command().filter(command -> command.contains("python")).isPresent();
  }

  private long pythonsNanos() {
    return python == null ? 0 : python.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }
}
