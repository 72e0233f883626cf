package io.skewscope.agent.run;

import io.skewscope.core.engine.Engine;
import io.skewscope.core.engine.Scheduler;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Event.ApplicationEnded;
import io.skewscope.core.event.Event.ApplicationStarted;
import io.skewscope.core.event.Event.DriverExited;
import io.skewscope.core.event.Event.EventsLost;
import io.skewscope.core.event.Event.OutcomeDeclared;
import io.skewscope.core.event.Event.StageInspected;
import io.skewscope.core.report.Report;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one thread that owns the engine: it feeds it, gives it the time and publishes its report. */
public final class EngineLoop {
  private static final long SHORTEST_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** Events cost less when many are read at once. What cannot wait wakes this thread. */
  private static final long LONGEST_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** However large the application, judging and publishing get a twentieth of one core. */
  private static final int REST_PER_WORK = 20;

  /** A context that fails before its listener bus starts sends neither a start nor an end. */
  private static final long START_PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final long END_PATIENCE_MILLIS = 500;
  private static final int EVENTS_PER_ROUND = 4096;

  private final Engine engine;
  private final Inbox inbox;
  private final Questions questions;
  private final Bus bus;
  private final Lookout lookout;
  private final Health health;
  private @Nullable Output output;
  private boolean started;
  private boolean ended;
  private boolean exiting;
  private boolean urgent;
  private boolean lostWhileBehind;
  private long nextTick;
  private long restedAt;
  private long droppedBySpark;
  private long untoldLosses;
  private long stoppedSince;

  public EngineLoop(
      Engine engine, Inbox inbox, Questions questions, Bus bus, Lookout lookout, Health health) {
    this.engine = engine;
    this.inbox = inbox;
    this.questions = questions;
    this.bus = bus;
    this.lookout = lookout;
    this.health = health;
  }

  /** Runs until the application ends. The output is opened once the application has a name. */
  public void run(Function<Report, Output> open) {
    long giveUp = System.nanoTime() + START_PATIENCE_NANOS;
    while (!started && isAlive()) {
      if (!feed(1)) {
        if (System.nanoTime() - giveUp > 0) {
          return;
        }
        inbox.sleep(SHORTEST_SLEEP_NANOS);
      }
    }
    try (Output opened = open.apply(engine.snapshot())) {
      output = opened;
      follow(opened);
    }
    if (ended) {
      questions.finish(engine);
    }
  }

  private void follow(Output opened) {
    nextTick = System.nanoTime();
    restedAt = nextTick;
    while (isAlive()) {
      boolean backlog = false;
      try {
        backlog = round(opened);
      } catch (Throwable fault) {
        health.fault(Component.ENGINE, fault);
      }
      if (!backlog && !ended) {
        long untilDue = (urgent ? restedAt : nextTick) - System.nanoTime();
        inbox.sleep(
            exiting || stoppedSince > 0 || !questions.waiting().isEmpty()
                ? SHORTEST_SLEEP_NANOS
                : Math.max(SHORTEST_SLEEP_NANOS, Math.min(LONGEST_SLEEP_NANOS, untilDue)));
      }
    }
    publish(opened, false, 0);
  }

  /** Returns whether events are left. */
  private boolean round(Output opened) {
    // Read in this order, the clock never runs ahead of an event that is still on its way.
    List<Questions.Question<?>> asked = questions.waiting();
    long clock = System.currentTimeMillis();
    boolean drained = health.attempt(Component.BUS, false, bus::isDrained);
    boolean wasExiting = exiting;
    boolean backlog = feed(EVENTS_PER_ROUND);
    if (exiting && !wasExiting) {
      // The bus was looked at before the exit, and may have had events since.
      return true;
    }
    keepTime(opened, drained && !backlog, clock);
    if (!asked.isEmpty() && drained && !backlog && !ended) {
      tick(true, clock);
      if (!engine.awaitsInspection()) {
        questions.answer(asked, engine);
      }
    }
    return backlog;
  }

  private void keepTime(Output opened, boolean caughtUp, long clock) {
    if (caughtUp && !ended) {
      endIfStopped(clock);
    }
    if (ended) {
      return;
    }
    long before = System.nanoTime();
    if (before - (urgent ? restedAt : nextTick) >= 0) {
      publish(opened, caughtUp, clock);
      restedAt = before + (System.nanoTime() - before) * (urgent ? 2 : REST_PER_WORK);
      nextTick = Math.max(restedAt, before + TICK_NANOS);
      restedAt = Math.min(restedAt, before + TICK_NANOS);
      urgent = false;
    }
  }

  /**
   * A full bus drops the application's end like any other event. And an exiting JVM may be killed
   * before Spark gets round to posting it.
   */
  private void endIfStopped(long clock) {
    if (exiting) {
      accept(new ApplicationEnded(clock, 0));
      return;
    } else if (!health.attempt(Component.BUS, false, bus::isStopped)) {
      return;
    }
    stoppedSince = stoppedSince == 0 ? clock : stoppedSince;
    if (clock - stoppedSince > END_PATIENCE_MILLIS) {
      inbox.add(new ApplicationEnded(stoppedSince, 0));
    }
  }

  private boolean isAlive() {
    return !ended && !Thread.currentThread().isInterrupted();
  }

  /** Returns whether there may be more. */
  private boolean feed(int limit) {
    for (int i = 0; i < limit && !ended; i++) {
      try {
        Event event = inbox.poll();
        if (event == null) {
          return false;
        }
        if (!engine.isRepeat(event)) {
          accept(event);
        }
      } catch (Throwable fault) {
        health.fault(Component.ENGINE, fault);
        inbox.countDropped();
      }
    }
    return true;
  }

  private void accept(Event event) {
    started |= event instanceof ApplicationStarted;

    exiting |= event instanceof DriverExited;
    urgent |= event instanceof OutcomeDeclared;
    if (event instanceof ApplicationEnded) {
      ended = true;
      health.guard(Component.ENGINE, this::countLosses);
    }
    if (event instanceof StageInspected) {
      int before = engine.findingsInProgress();
      engine.accept(event);
      urgent |= engine.findingsInProgress() > before;
    } else {
      engine.accept(event);
    }
    if (output != null) {
      output.observe(event);
    }
  }

  private void publish(Output opened, boolean caughtUp, long clock) {
    health.guard(Component.ENGINE, () -> tick(caughtUp, clock));
    health.guard(Component.ENGINE, () -> opened.publish(engine.snapshot()));
  }

  private void tick(boolean caughtUp, long clock) {
    countLosses();
    if (caughtUp) {
      if (lostWhileBehind) {
        // Tasks whose ends were dropped may have started since the loss was counted.
        lostWhileBehind = false;
        engine.accept(new EventsLost(0));
      }
      engine.tick(clock, bus);
      health.guard(Component.STACKS, () -> lookAtDriver(clock));
    } else {
      engine.tick(engine.now(), Scheduler.NOT_ASKED);
    }
  }

  private void lookAtDriver(long clock) {
    long aloneSince = engine.driverAloneSince();
    if (aloneSince > 0) {
      lookout.look(aloneSince, clock).ifPresent(engine::accept);
    }
  }

  private void countLosses() {
    long total = health.attempt(Component.BUS, droppedBySpark, bus::droppedEvents);
    untoldLosses += total - droppedBySpark + inbox.takeDropped();
    droppedBySpark = total;
    if (untoldLosses > 0) {
      lostWhileBehind = true;
      engine.accept(new EventsLost(untoldLosses));
      untoldLosses = 0;
    }
  }
}
