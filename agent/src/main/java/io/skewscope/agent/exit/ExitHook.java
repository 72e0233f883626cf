package io.skewscope.agent.exit;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Event.DriverExited;
import io.skewscope.core.event.Event.DriverExiting;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook that knows how the JVM is exiting. It changes nothing about the exit, and tells
 * of it only once the job can no longer change it either.
 */
public final class ExitHook extends Thread {
  /** Libraries' hooks end in a moment. The job's may take long, and need Spark's events to flow. */
  private static final long HOLD_EVENTS_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Launch launch;
  private final Health health;
  private final Consumer<Event> tell;
  private final Consumer<DriverExited> finish;
  private final Object reading = new Object();
  private volatile DriverExited exit = DriverExited.UNKNOWN;
  private volatile OtherHooks others = OtherHooks.NONE;
  private volatile boolean ranOutOfThreads;
  private volatile boolean untold;
  private volatile long readAt;
  private volatile @Nullable PythonExit python;

  /**
   * Makes the hook, without adding it.
   *
   * @param tell hears that the exit has begun, and how it ends once that is certain; it must not
   *     block
   * @param finish then runs as the hook, and the JVM waits for it
   */
  public ExitHook(
      Launch launch, Health health, Consumer<Event> tell, Consumer<DriverExited> finish) {
    super(null, null, "skewscope-exit", 0, false);
    setContextClassLoader(Thread.currentThread().getContextClassLoader());
    // The JVM waits for it all the same, but a hook that waits for the job's threads does not.
    setDaemon(true);
    this.launch = launch;
    this.health = health;
    this.tell = tell;
    this.finish = finish;
  }

  public void add() {
    Runtime.getRuntime().addShutdownHook(this);
    watchMain();
  }

  public void deferTo(PythonExit parent) {
    python = parent;
  }

  public void remove() {
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException exiting) {
      // The hook is running, and ends by itself.
    }
  }

  /** Makes sure that the end of the main method will be seen. */
  public void watchMain() {
    MainThread main = launch.runsOneJob() ? MainThread.OF_THIS_JVM : null;
    if (main != null) {
      health.attempt(Component.EXIT, false, main::watch);
    }
  }

  /** If the JVM is exiting, lets that be told first, before what Spark's stop does to the work. */
  public void afterAnyExit(Runnable work) {
    synchronized (reading) {
      waitWhile(() -> untold && System.nanoTime() - readAt < HOLD_EVENTS_NANOS);
      work.run();
    }
  }

  /** Waits for a thread only as long as other hooks keep the JVM from ending anyway. */
  public void awaitAtNoCost(Thread thread) {
    waitWhile(() -> thread.isAlive() && others.anyLeft(others.all()));
  }

  private static void waitWhile(BooleanSupplier condition) {
    while (condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(LOOK_NANOS);
    }
  }

  /** Java starts its hooks from the thread that is exiting. A fault here would stop the others. */
  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Thread.start takes its own lock.
  public void start() {
    synchronized (reading) {
      try {
        exit = health.attempt(Component.EXIT, exit, this::read);
        tell.accept(new DriverExiting(exit.signal()));
      } catch (Throwable unreportable) {
        // The hook still stores the report, with an unknown outcome.
      }
      readAt = System.nanoTime();
      untold = true;
    }
    super.start();
  }

  private DriverExited read() throws ReflectiveOperationException {
    others = OtherHooks.find();
    ranOutOfThreads = ExitingStack.ranOutOfThreads();
    return ExitStatus.read(launch);
  }

  @Override
  public void run() {
    try {
      health.guard(Component.EXIT, () -> tell.accept(awaitCertainty()));
    } finally {
      untold = false;
    }
    health.guard(Component.EXIT, () -> finish.accept(exit));
  }

  /**
   * A hook can turn a success into a failure, or drain after a signal and halt with 0. It cannot
   * take back the job's own word that it failed, nor what YARN has concluded.
   */
  private DriverExited awaitCertainty() {
    PythonExit parent = python;
    if (parent != null) {
      exit = parent.over(exit);
    }
    boolean admitted = exit.error() != null || (exit.failed() && exit.signal() == null);
    if (launch.runsOneJob() && !launch.onYarn() && !admitted) {
      waitWhile(() -> others.anyLeft(others.ofTheJob()));
      if (ranOutOfThreads && ExitingStack.anotherThreadExits()) {
        exit = DriverExited.UNKNOWN;
      }
    }
    return exit;
  }
}
