package io.skewscope.core.forecast;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.event.StageKey;
import io.skewscope.core.history.PastStage;
import io.skewscope.core.report.StageRow;
import io.skewscope.core.report.State;
import io.skewscope.core.stage.Medians;
import io.skewscope.core.stage.StageView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Forecasts finishes by simulation: fits each stage's task times, plays the remaining tasks through
 * on the slots many times, and adds what followed in a matching earlier run. It is seeded, so the
 * same situation gives the same forecast.
 */
public final class Forecaster {
  private static final int SIMULATIONS = 100;

  /** With this many pieces of work their luck evens out, and fewer simulations do. */
  private static final int MANY_PIECES = 2000;

  private static final int FEW_SIMULATIONS = 20;
  private static final int MAX_PRECEDENTS = 5;
  private static final long GROWTH_PATIENCE_MILLIS = 180_000;

  /** How much a run differs from an earlier one on the same input, in log units. */
  private static final double DEVIATION_BETWEEN_RUNS = 0.15;

  private final Situation situation;
  private final List<Precedent> precedents;
  private final List<StageWork> work = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(0);
  private final int slots;

  private Forecaster(Situation situation) {
    this.situation = situation;
    List<Precedent.Today> today =
        situation.history().runs().isEmpty() ? List.of() : today(situation);
    precedents =
        situation.history().runs().stream()
            .map(run -> Precedent.of(run, today))
            .filter(Objects::nonNull)
            .limit(MAX_PRECEDENTS)
            .toList();
    int seen = situation.running().stream().mapToInt(StageView::peakRunning).max().orElse(0);
    slots =
        Math.max(
            1,
            situation.slots() > 0
                ? situation.slots()
                : precedents.isEmpty() ? seen : precedents.get(0).run().slots());
    double millisPerByte = millisPerByte(situation.rows());
    for (StageView stage : situation.running()) {
      StageRow row = situation.rowOf(stage);
      work.add(StageWork.of(stage, row, earlier(row), millisPerByte, slots));
    }
  }

  public static Forecast forecast(Situation situation) {
    return new Forecaster(situation).simulate();
  }

  private static List<Precedent.Today> today(Situation situation) {
    Map<Integer, Double> predicted = new HashMap<>();
    for (StageView stage : situation.running()) {
      if (!stage.partial()
          && stage.branches().stream().allMatch(branch -> branch.predicted() != null)) {
        predicted.put(
            stage.key().id(),
            stage.branches().stream()
                    .mapToDouble(branch -> requireNonNull(branch.predicted()).totalBytes())
                    .sum()
                / ShuffleRead.PREDICTION_BIAS);
      }
    }
    return situation.rows().stream()
        .filter(row -> row.attempt() == 0)
        .sorted(Comparator.comparing(StageRow::submittedAt))
        .map(
            row ->
                new Precedent.Today(
                    row, predicted.getOrDefault(row.stageId(), expectedVolume(row))))
        .toList();
  }

  /** The finished tasks of a running shuffle stage are its small ones, so they tell nothing. */
  private static double expectedVolume(StageRow row) {
    boolean telling =
        row.tasks() > 0 && (row.state() == State.SUCCEEDED || row.shuffleReadBytes().sum() == 0);
    return telling ? PastStage.volumeOf(row) * row.plannedTasks() / row.tasks() : 0;
  }

  private static double millisPerByte(List<StageRow> rows) {
    double bytes =
        rows.stream()
            .mapToDouble(row -> row.shuffleReadBytes().sum() + row.inputBytes().sum())
            .sum();
    double seconds =
        rows.stream()
            .filter(row -> row.shuffleReadBytes().sum() + row.inputBytes().sum() > 0)
            .mapToDouble(row -> row.taskTimeSeconds().sum())
            .sum();
    return bytes == 0 ? 0 : seconds * 1000 / bytes;
  }

  /**
   * The same stage in the latest matching run, else in this run's last loop pass or micro-batch.
   */
  private @Nullable PastStage earlier(StageRow row) {
    StageRow repeat =
        situation.rows().stream()
            .filter(
                other ->
                    other.state() == State.SUCCEEDED
                        && other.fingerprint().equals(row.fingerprint()))
            .reduce((first, later) -> later)
            .orElse(null);
    PastStage past =
        precedents.stream()
            .map(precedent -> precedent.byStageId().get(row.stageId()))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return past != null || repeat == null
        ? past
        : PastStage.of(repeat, repeat.submittedAt(), Set.of());
  }

  private Forecast simulate() {
    if (work.isEmpty() && precedents.isEmpty()) {
      return Forecast.NONE;
    }
    int reachable = reachableSlots();
    int pieces =
        Math.min(reachable, 8 * slots)
            + work.stream()
                .mapToInt(stage -> stage.running().size() + stage.waiting().size())
                .sum();
    List<Schedule.Outcome> outcomes =
        Stream.generate(() -> Schedule.play(work, slots, reachable, situation.fair(), random))
            .limit(pieces > MANY_PIECES ? FEW_SIMULATIONS : SIMULATIONS)
            .toList();
    Map<StageKey, Finish> stages = new HashMap<>();
    Map<StageKey, Long> even = new HashMap<>();
    Map<Long, List<Integer>> byQuery = new HashMap<>();
    for (int i = 0; i < work.size(); i++) {
      StageView stage = situation.running().get(i);
      int index = i;
      stages.put(stage.key(), finish(outcomes, List.of(i), List.of(0.0)));
      long toCome =
          Medians.upper(
              outcomes.stream().mapToLong(outcome -> Math.round(outcome.work()[index])).toArray());
      even.put(
          stage.key(),
          stage.submitted() + Math.round((work.get(i).spentMillis() + (double) toCome) / slots));
      Long query = stage.context().executionId();
      if (query != null) {
        byQuery.computeIfAbsent(query, id -> new ArrayList<>()).add(i);
      }
    }
    Map<Long, Finish> queries = new HashMap<>();
    byQuery.forEach((id, members) -> queries.put(id, finish(outcomes, members, tailsOfQuery(id))));
    long idle = work.isEmpty() ? situation.now() - lastStageEnd() : 0;
    List<Double> tails =
        precedents.stream()
            .map(precedent -> precedent.tailMillis(laterSlots(precedent), idle))
            .toList();
    return new Forecast(
        finish(outcomes, IntStream.range(0, work.size()).boxed().toList(), tails),
        queries,
        stages,
        even);
  }

  /** A cluster that has not grown for a while, with tasks waiting, has no more to give. */
  private int reachableSlots() {
    long asked = situation.running().stream().mapToLong(StageView::submitted).max().orElse(0);
    boolean full = situation.now() - Math.max(asked, situation.lastGrew()) > GROWTH_PATIENCE_MILLIS;
    return full ? slots : Math.max(slots, situation.mostSlots());
  }

  /** Under dynamic allocation, later stages get the slots that they got before. */
  private int laterSlots(Precedent precedent) {
    return Math.max(slots, Math.min(precedent.run().slots(), situation.mostSlots()));
  }

  private List<Double> tailsOfQuery(long executionId) {
    List<Integer> ids =
        situation.rows().stream()
            .filter(row -> Objects.equals(row.executionId(), executionId))
            .map(StageRow::stageId)
            .toList();
    return precedents.stream()
        .map(precedent -> precedent.tailMillisOfQuery(ids, laterSlots(precedent)))
        .filter(Objects::nonNull)
        .toList();
  }

  private boolean awaitsExecutors(int stage) {
    return situation.slots() == 0 && work.get(stage).running().isEmpty();
  }

  private long lastStageEnd() {
    return situation.rows().stream()
        .mapToLong(StageRow::endMillis)
        .max()
        .orElse(situation.applicationStart());
  }

  /** The end of these stages and then one of the tails; without any, a lower bound. */
  private Finish finish(List<Schedule.Outcome> outcomes, List<Integer> stages, List<Double> tails) {
    double change =
        precedents.stream()
            .mapToDouble(precedent -> Math.abs(Math.log(precedent.growth())))
            .average()
            .orElse(0);
    boolean inputSeen =
        precedents.stream()
            .anyMatch(precedent -> !precedent.byStageId().isEmpty() && precedent.growth() != 1);
    double deviation = Math.hypot(DEVIATION_BETWEEN_RUNS, 0.3 * change) * (inputSeen ? 1 : 2);
    long[] ends = new long[outcomes.size()];
    for (int i = 0; i < ends.length; i++) {
      double[] ofStages = outcomes.get(i).ends();
      double tail =
          tails.isEmpty()
              ? 0
              : tails.get(i % tails.size()) * Math.exp(deviation * random.nextGaussian());
      ends[i] =
          situation.now()
              + Math.round(
                  stages.stream().mapToDouble(stage -> ofStages[stage]).max().orElse(0) + tail);
    }
    return new Finish(ends, tails.isEmpty(), stages.stream().anyMatch(this::isGuessed));
  }

  private boolean isGuessed(int stage) {
    return work.get(stage).guessed()
        || awaitsExecutors(stage)
        || situation.inDoubt().contains(situation.running().get(stage).key());
  }
}
