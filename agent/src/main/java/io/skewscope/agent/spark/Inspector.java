package io.skewscope.agent.spark;

import static java.util.Objects.requireNonNull;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.agent.run.Threads;
import io.skewscope.core.config.Settings;
import io.skewscope.core.engine.KeyRequest;
import io.skewscope.core.event.Event.PlanChanged;
import io.skewscope.core.event.Event.StageInspected;
import io.skewscope.core.event.KeyShare;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.event.StageKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;

/**
 * Looks into each stage as it is submitted, on a thread of its own, and answers with an event. It
 * only reads what Spark has already worked out: it never runs a plan or holds a lock for long.
 */
public final class Inspector implements AutoCloseable {
  private static final int MAX_WAITING = 64;
  private static final long LOOK_AGAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Driver driver;
  private final Inbox inbox;
  private final Health health;
  private final ThreadPoolExecutor worker;
  private final Thread finder;
  private final Settings settings;
  private volatile @Nullable KeySampler sampler;
  private volatile boolean keepsHotShuffles;

  public Inspector(Driver driver, Settings settings, Inbox inbox, Health health) {
    this.driver = driver;
    this.settings = settings;
    this.inbox = inbox;
    this.health = health;
    this.worker = Threads.pool("inspector", 1, MAX_WAITING, Component.SIZES, health);
    this.finder = Threads.daemon("finder", Component.BUS, health, this::lookUntilFound);
    this.sampler = settings.sampleKeys() ? new KeySampler(settings, inbox, health) : null;
  }

  /**
   * The context shows itself only when its constructor ends, and the clock stands still until then.
   */
  public void findDriver() {
    finder.start();
  }

  private void lookUntilFound() {
    while (!Thread.currentThread().isInterrupted()
        && !health.attempt(Component.BUS, true, driver::find)) {
      LockSupport.parkNanos(LOOK_AGAIN_NANOS);
    }
  }

  /** Called on the bus thread, so that the stage is caught before a short job can end. */
  void inspect(StageKey stage, List<RDDInfo> rdds, @Nullable String executionId) {
    StageInspected nothing = new StageInspected(stage, List.of(), List.of());
    if (!health.attempt(Component.SIZES, true, () -> Lineage.mayReadShufflesOrFiles(rdds))) {
      // Waking the worker is a large part of what a tiny query costs.
      inbox.add(nothing);
      return;
    }
    Optional<RDD<?>> caught =
        health.attempt(
            Component.SIZES, Optional.empty(), () -> Optional.ofNullable(driver.rddOf(stage.id())));
    try {
      worker.execute(
          () -> {
            StageInspected result =
                health.attempt(
                    Component.SIZES,
                    nothing,
                    () -> {
                      try {
                        return examine(nothing, caught.orElse(null), executionId);
                      } catch (ShuffleSizes.UnknownReader e) {
                        health.fault(Component.SIZES, String.valueOf(e.getMessage()));
                        return nothing;
                      }
                    });
            long tasks = result.reads().stream().mapToLong(read -> read.taskBytes().length).sum();
            inbox.add(Inbox.SMALL + 32 * tasks, () -> result);
            if (!result.reads().isEmpty()) {
              inbox.wake();
            }
          });
    } catch (RejectedExecutionException farBehind) {
      inbox.add(nothing);
    }
  }

  private StageInspected examine(
      StageInspected nothing, @Nullable RDD<?> caught, @Nullable String executionId) {
    StageKey stage = nothing.stage();
    driver.find();
    RDD<?> rdd = caught != null ? caught : driver.rddOf(stage.id());
    Budget budget = new Budget();
    Lineage lineage = rdd == null ? null : Lineage.of(rdd, budget);
    if (lineage == null) {
      return nothing;
    }
    LivePlan plan =
        executionId == null || lineage.shuffles.isEmpty()
            ? LivePlan.UNKNOWN
            : health.attempt(
                Component.PLAN, LivePlan.UNKNOWN, () -> LivePlan.of(Long.parseLong(executionId)));
    List<ShuffleRead> reads = new ArrayList<>();
    boolean unpublished = false;
    for (Lineage.Shuffle shuffle : lineage.shuffles) {
      LivePlan.Source source = plan.sourceOf(shuffle.rdd());
      Optional<ShuffleKeys> keys =
          health.attempt(
              Component.PLAN, Optional.empty(), () -> Optional.ofNullable(source.keys()));
      ShuffleRead read =
          ShuffleSizes.of(
              shuffle,
              source,
              health.attempt(
                  Component.PLAN,
                  Map.of(),
                  () -> keys.map(ShuffleKeys::placeholders).orElse(Map.of())),
              budget);
      if (read == null) {
        return nothing;
      }
      reads.add(read);
      unpublished |= source.nested();
      if (sampler != null && keys.isPresent()) {
        sampler.remember(stage, read.metricId(), shuffle.dependency(), keys.get());
      }
    }
    if (unpublished) {
      health
          .attempt(Component.PLAN, Optional.<PlanChanged>empty(), plan::describe)
          .ifPresent(inbox::add);
    }
    if (executionId != null && !reads.isEmpty()) {
      health
          .attempt(Component.PLAN, List.<Recut>of(), () -> plan.cures(reads.get(0)))
          .forEach(inbox::add);
    }
    return new StageInspected(stage, reads, lineage.files);
  }

  /** Asks for a task's hot keys; the answer comes as an event. */
  public void sample(KeyRequest request) {
    requireNonNull(sampler).sample(request);
  }

  public synchronized void keepHotShuffles() {
    if (sampler == null) {
      sampler = new KeySampler(settings, inbox, health);
    }
    keepsHotShuffles = true;
  }

  /** Keeps a hot task's input for {@link #keysOf}, if that has been asked for. */
  public void keep(KeyRequest hot) {
    if (keepsHotShuffles) {
      requireNonNull(sampler).keep(hot);
    }
  }

  /** Samples a stage's hot task now. Empty if its input has not been kept. */
  public List<KeyShare> keysOf(int stageId) {
    return keepsHotShuffles ? requireNonNull(sampler).sampleKept(stageId) : List.of();
  }

  @Override
  public void close() {
    finder.interrupt();
    worker.shutdownNow();
    if (sampler != null) {
      sampler.close();
    }
  }
}
