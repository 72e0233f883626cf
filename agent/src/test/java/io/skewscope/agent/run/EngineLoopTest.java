package io.skewscope.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.core.config.Redactor;
import io.skewscope.core.engine.Engine;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Event.ApplicationEnded;
import io.skewscope.core.event.Event.ApplicationStarted;
import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.Event.TaskEnded;
import io.skewscope.core.event.Event.TaskStarted;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.StageKey;
import io.skewscope.core.event.TaskAttempt;
import io.skewscope.core.event.TaskMetrics;
import io.skewscope.core.event.TaskOutcome;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Report;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EngineLoopTest {
  private final Inbox inbox = new Inbox();
  private final Health health = new Health(inbox, new Redactor(Map.of()));
  private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
  private final Questions questions = new Questions();
  private final AtomicBoolean drained = new AtomicBoolean();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final long longAgo = System.currentTimeMillis() - 600_000;

  private Thread startLoop() {
    Bus bus =
        new Bus() {
          @Override
          public boolean isDrained() {
            return drained.get();
          }

          @Override
          public boolean isStopped() {
            return stopped.get();
          }

          @Override
          public boolean hasForgottenStage(int stageId) {
            return false;
          }

          @Override
          public boolean hasForgottenQuery(long executionId) {
            return false;
          }

          @Override
          public long droppedEvents() {
            return 0;
          }
        };
    Output output =
        new Output() {
          @Override
          public void observe(Event event) {}

          @Override
          public void publish(Report report) {
            reports.add(report);
          }

          @Override
          public void close() {}
        };
    Thread thread =
        Threads.daemon(
            "engine",
            Component.ENGINE,
            health,
            () ->
                new EngineLoop(
                        new Engine(Map.of(), null),
                        inbox,
                        questions,
                        bus,
                        (since, now) -> Optional.empty(),
                        health)
                    .run(first -> output));
    thread.start();
    return thread;
  }

  private Report finish(Thread loop) throws InterruptedException {
    inbox.add(new ApplicationEnded(longAgo, 0));
    loop.join();
    return List.copyOf(reports).get(reports.size() - 1);
  }

  private TaskAttempt task(int number) {
    return new TaskAttempt(0, 0, number, number, number, "1", "host", longAgo);
  }

  @BeforeEach
  void startApplication() {
    inbox.add(new ApplicationStarted(longAgo, "app-1", null, "nightly", "4.1.0"));
  }

  @Test
  void aLaggingBusInventsNoStraggler() throws InterruptedException {
    inbox.add(
        new StageSubmitted(longAgo, new StageKey(0, 0), "site", 2, List.of(), Map.of(), false));
    inbox.add(new TaskStarted(task(0)));
    inbox.add(new TaskStarted(task(1)));
    inbox.add(
        new TaskEnded(
            task(0),
            longAgo + 1000,
            TaskOutcome.SUCCEEDED,
            TaskMetrics.NONE,
            OperatorCounts.NONE,
            null));
    Thread loop = startLoop();
    assertThat(List.of(reports.take(), reports.take()))
        .allSatisfy(report -> assertThat(report.findings()).isEmpty());

    drained.set(true);
    reports.clear();
    reports.take();
    assertThat(reports.take().findings()).extracting(Finding::kind).containsExactly(Kind.STRAGGLER);
    finish(loop);
  }

  @Test
  void aQuestionWaitsForTheEventsThatSparkStillHolds() throws Exception {
    Thread loop = startLoop();
    var stages = questions.ask(engine -> engine.snapshot().totals().stages());
    reports.take();
    reports.take();
    assertThat(stages).isNotDone();

    inbox.add(
        new StageSubmitted(longAgo, new StageKey(0, 0), "site", 2, List.of(), Map.of(), false));
    drained.set(true);
    assertThat(stages.get()).isEqualTo(1);

    finish(loop);
    assertThat(questions.ask(engine -> engine.snapshot().application().endedAt()).get())
        .isNotNull();
  }

  @Test
  void aFullInboxDropsTasksCountsThemAndKeepsTheEnd() throws InterruptedException {
    for (int i = 0; i < 150_000; i++) {
      inbox.offerTask(
          task(i),
          3000,
          (task, withDetails) ->
              new ReadyCopy(
                  new TaskEnded(
                      (TaskAttempt) task,
                      longAgo,
                      TaskOutcome.SUCCEEDED,
                      TaskMetrics.NONE,
                      OperatorCounts.NONE,
                      null)));
    }
    Report last = finish(startLoop());
    assertThat(last.totals().tasks())
        .isGreaterThan(100_000)
        .isEqualTo(150_000 - last.health().eventsLost());
    assertThat(last.health().eventsLost()).isPositive();
    assertThat(last.application().endedAt()).isNotNull();
  }

  @Test
  void endsWithItsContextEvenIfTheEndEventWasDropped() throws InterruptedException {
    drained.set(true);
    stopped.set(true);
    startLoop().join();
    assertThat(reports)
        .last()
        .satisfies(last -> assertThat(last.application().endedAt()).isNotNull());
  }

  @Test
  void anErrorInOneEventCostsThatEventAlone() throws InterruptedException {
    for (int i = 0; i < 2; i++) {
      inbox.add(
          Inbox.SMALL,
          () -> {
            throw new NoSuchMethodError("gone");
          });
    }
    Thread loop = startLoop();
    reports.take();
    Report last = finish(loop);
    assertThat(health.errors(Component.ENGINE)).isEqualTo(2);
    assertThat(last.health().eventsLost()).isEqualTo(2);
    assertThat(last.health().problems())
        .singleElement()
        .asString()
        .contains("NoSuchMethodError: gone");
  }
}
