package io.skewscope.core.rules.cost;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.skewscope.core.stage.BranchView;
import io.skewscope.core.stage.Neighbour;
import io.skewscope.core.stage.SlotTime;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.stage.TaskRun;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out how much sooner the run would go on if a delay were cured, on the same slots. Three
 * things bound that: the tasks at fault would still take their peers' time; all work that does not
 * vanish must fit the slots, beside other stages' work; and a stage that runs alongside must end
 * too. While the stage runs, the result is a lower bound.
 */
public final class CostModel {
  private final StageView stage;
  private final List<Delay> delays;
  private final List<Neighbour> neighbours;
  private final int peak;
  private final int slots;

  /** No cure frees a slot before this. */
  private final long firstFairEnd;

  private long firstLaunch;

  /** When the last ordinary task is launched: until then a freed slot would have been used. */
  private long lastLaunch;

  private long ordinaryEnd;
  private long longestOrdinary;

  /** The time of all its tasks, by their end. */
  private long work;

  public CostModel(StageView stage, List<Delay> delays, List<Neighbour> neighbours) {
    this.stage = stage;
    this.delays = delays;
    this.neighbours = neighbours;
    this.peak = Math.max(1, stage.scheduling().peakRunning());
    this.slots = Math.max(peak, stage.slots());
    firstFairEnd = outliers(delays).mapToLong(Outlier::fairEnd).min().orElse(Long.MAX_VALUE);
    firstLaunch = stage.now();
    lastLaunch = stage.submitted();
    ordinaryEnd = stage.submitted();
    work = stage.scheduling().finishedMillis();
    Set<Integer> outliers = outliers(delays).map(Outlier::partition).collect(toSet());
    long typical = 0;
    for (BranchView branch : stage.branches()) {
      long median = branch.peerMedian(null, TaskRun::millis);
      typical = Math.max(typical, median);
      firstLaunch =
          Stream.concat(branch.known(), branch.sample().stream())
              .mapToLong(task -> task.attempt().launched())
              .reduce(firstLaunch, Math::min);
      for (TaskRun task : branch.known().filter(t -> !outliers.contains(t.partition())).toList()) {
        long launched = task.attempt().launched();
        long end = Math.max(task.until(), task.running() ? launched + median : 0);
        lastLaunch = Math.max(lastLaunch, launched);
        ordinaryEnd = Math.max(ordinaryEnd, end);
        longestOrdinary = Math.max(longestOrdinary, end - launched);
        work += task.running() ? end - launched : 0;
      }
    }
    work +=
        outliers(delays)
            .filter(one -> !stage.isFinished(one.partition()))
            .mapToLong(Outlier::millis)
            .sum();
    if (stage.running() && stage.scheduling().waitingTasks() > 0) {
      work += typical * stage.scheduling().waitingTasks();
      lastLaunch = stage.now() + typical * stage.scheduling().waitingTasks() / peak;
      ordinaryEnd = Math.max(ordinaryEnd, lastLaunch + typical);
    }
  }

  /** What this delay would cost were it the only one; null while that cannot be told. */
  public @Nullable Cost of(Delay delay) {
    return delay.isKnown() ? between(List.of(delay)) : null;
  }

  /**
   * Whether a cure would win next to nothing or, while that cannot be told, others use the slots.
   */
  public boolean isNegligible(Delay delay) {
    Cost cost = of(delay);
    return cost == null
        ? stage.running() && neighbours.stream().anyMatch(other -> other.until() >= stage.now())
        : 2 * cost.lostMillis() < stage.thresholds().minDelayMillis()
            || 10 * cost.lostMillis() < stage.now() - stage.submitted();
  }

  /** What all the delays cost together. */
  public Cost total() {
    return between(delays);
  }

  private Cost between(List<Delay> present) {
    long finish = finish(present);
    long lateBy = finish - finishAsPeers(List.of());
    long cured = Math.min(finish, finish(List.of()));
    long awaited =
        neighbours.stream()
            .filter(other -> other.submitted() < cured)
            .mapToLong(Neighbour::awaitedUntil)
            .reduce(cured, Math::max);
    long lost = Math.max(0, finish - awaited);

    // Up to the last ordinary task's end the slots have work, and a sick task's own slot is not
    // idle.
    boolean spreads = present.stream().anyMatch(delay -> delay.spread() != null);
    long from = spreads ? finish - lost : Math.max(finish - lost, ordinaryEnd);
    long sick =
        spreads
            ? 0
            : outliers(present)
                .mapToLong(
                    one ->
                        Math.max(0, Math.min(one.until(), finish) - Math.max(one.launched(), from)))
                .sum();
    long held = Math.max(0, finish - from) * stage.scheduling().heldSlots();
    long idle = Math.max(0, held - sick - Math.round(othersWork(from, finish)));

    Cost.Limit limit =
        !matters(lateBy, finish) || 3 * lost > lateBy
            ? Cost.Limit.NONE
            : 3 * (finish - cured) > lateBy ? Cost.Limit.OTHER_STAGE : Cost.Limit.SLOTS;
    return new Cost(lost, idle, finish, cured, matters(lost, finish), limit);
  }

  private boolean matters(long millis, long finish) {
    return millis > stage.thresholds().minDelayMillis()
        && millis > (finish - stage.submitted()) * SlotTime.SHARE_THAT_MATTERS;
  }

  /** The stage's finish with only these delays. */
  private long finish(List<Delay> present) {
    List<Delay> cured = curedBeside(present);
    long finish = finishAsPeers(present);
    long piece = 0;
    for (Delay delay : cured) {
      Spread spread = delay.spread();
      for (Outlier outlier : spread == null ? List.<Outlier>of() : delay.outliers()) {
        piece = Math.max(piece, outlier.millis() / requireNonNull(spread).pieces());
      }
    }
    if (cured.stream().allMatch(delay -> delay.spread() == null)) {
      return finish;
    }
    long leftOver = SlotTime.leftOver(piece, slots);
    long done = timeFor(work + cured.stream().mapToLong(Delay::changeOfWork).sum()) + leftOver;
    long stillLate = stillLate(present, firstLaunch + longestOrdinary);
    return Math.min(
        finishAsPeers(delays), Math.max(Math.max(done, firstLaunch + piece), stillLate));
  }

  /** When the tasks that are not cured would end, at the earliest. */
  private long stillLate(List<Delay> present, long notBefore) {
    List<Delay> cured = curedBeside(present);
    return outliers(present)
        .mapToLong(one -> one.until() - gain(cured, one.launched()))
        .reduce(notBefore, Math::max);
  }

  /** The first moment by which the slots have had this much time free of other stages. */
  private long timeFor(long taskMillis) {
    long early = firstLaunch;
    long late = Math.max(early, finishAsPeers(delays));
    while (late - early > 1) {
      long middle = early + (late - early) / 2;
      if ((double) slots * (middle - firstLaunch) - othersWork(firstLaunch, middle) >= taskMillis) {
        late = middle;
      } else {
        early = middle;
      }
    }
    return late;
  }

  private double othersWork(long from, long to) {
    return neighbours.stream().mapToDouble(other -> other.workBetween(from, to)).sum();
  }

  private List<Delay> curedBeside(List<Delay> present) {
    return delays.stream().filter(delay -> !present.contains(delay)).toList();
  }

  /**
   * The same if the tasks of all other delays took their peers' time, and their extra work
   * vanished.
   */
  private long finishAsPeers(List<Delay> present) {
    List<Delay> cured = curedBeside(present);
    return outliers(cured)
        .mapToLong(one -> one.fairEnd() - gain(cured, one.launched()))
        .reduce(stillLate(present, ordinaryEnd - gain(cured, lastLaunch)), Math::max);
  }

  /** How much sooner a task launched at this time would have been, with these delays cured. */
  private long gain(List<Delay> cured, long launch) {
    if (launch <= firstFairEnd
        && cured.stream().allMatch(delay -> delay.otherExcessMillis() == 0)) {
      return 0;
    }
    long span = Math.max(1, lastLaunch - stage.submitted());
    double progress = launch >= lastLaunch ? 1 : (double) (launch - stage.submitted()) / span;
    double freed = 0;
    for (Delay delay : cured) {
      freed += delay.otherExcessMillis() * progress;
      for (Outlier outlier : delay.outliers()) {
        freed += Math.max(0, Math.min(outlier.until(), launch) - outlier.fairEnd());
      }
    }
    return Math.round(freed / peak);
  }

  private static Stream<Outlier> outliers(List<Delay> delays) {
    return delays.stream().flatMap(delay -> delay.outliers().stream());
  }
}
