package io.skewscope.agent.export;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Threads;
import io.skewscope.core.report.Report;
import io.skewscope.core.settings.PushSettings;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pushes the metrics at the start, at each interval and at the end. One thread makes every push, so
 * that none can overtake the last and make an ended run look alive.
 */
final class Pusher implements AutoCloseable {
  private static final long EXIT_WAIT_MILLIS = 3000;
  private static final int TRIES = 3;
  private static final long RETRY_PAUSE_MILLIS = 200;

  private final PushSettings settings;
  private final Gateway.Group group;
  private final Supplier<String> metrics;
  private final Health health;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Thread pushing;
  private volatile boolean lastPushIsOver;

  Pusher(
      PushSettings settings,
      Report.Application application,
      Supplier<String> metrics,
      Health health) {
    this.settings = settings;
    this.group = new Gateway.Group(application.pipeline(), application.id());
    this.metrics = metrics;
    this.health = health;
    pushing = Threads.daemon("push", Component.PUSH, health, this::run);
    pushing.start();
  }

  private void run() {
    try {
      Gateway gateway = new Gateway(settings);
      // The listing can be long, and must not hold up a push.
      Thread sweeping = Threads.daemon("sweep", Component.PUSH, health, () -> sweep(gateway));
      boolean reached = false;
      for (boolean last = false; !last; ) {
        last = ended.getCount() == 0;
        if (push(gateway) && !reached) {
          reached = true;
          sweeping.start();
        }
        var unused = ended.await(settings.intervalMillis(), TimeUnit.MILLISECONDS);
      }
      lastPushIsOver = true;
      sweeping.join();
    } catch (IOException e) {
      health.switchOff(Component.PUSH, "Nothing is pushed: " + e.getMessage() + ".");
    } catch (InterruptedException outOfPatience) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean push(Gateway gateway) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        gateway.replace(group, metrics.get());
        return true;
      } catch (IOException | RuntimeException e) {
        if (tries == TRIES || e instanceof Gateway.Refusal) {
          fault("push metrics to", e instanceof Gateway.Refusal ? e.getMessage() : e.toString());
          return false;
        }
      }
      Thread.sleep(RETRY_PAUSE_MILLIS);
    }
  }

  private void sweep(Gateway gateway) {
    try {
      OldGroups.delete(gateway, group);
    } catch (IOException | RuntimeException e) {
      fault("delete old runs from", e.toString());
    }
  }

  private void fault(String action, @Nullable String cause) {
    health.fault(
        Component.PUSH,
        "Cannot %s %s: %s. The job is not affected.".formatted(action, settings.url(), cause));
  }

  /** Makes the last push, and waits a moment for it. */
  @Override
  public void close() {
    ended.countDown();
    try {
      pushing.join(EXIT_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (pushing.isAlive() && !lastPushIsOver) {
      fault("push metrics to", "no answer before the application's exit");
    }
    pushing.interrupt();
  }
}
