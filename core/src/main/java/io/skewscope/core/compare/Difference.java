package io.skewscope.core.compare;

import static io.skewscope.core.report.TimeCause.NO_EXECUTORS;
import static io.skewscope.core.report.TimeCause.SKEW;
import static io.skewscope.core.report.TimeCause.STRAGGLERS;
import static io.skewscope.core.report.TimeCause.TOO_FEW_TASKS;
import static io.skewscope.core.report.TimeCause.UNKNOWN;
import static io.skewscope.core.report.TimeCause.WASTED_WORK;
import static io.skewscope.core.report.TimeCause.WORK;

import io.skewscope.core.align.StageFigures;
import io.skewscope.core.report.Account;
import io.skewscope.core.report.Comparison.Cause;
import io.skewscope.core.report.Comparison.Part;
import io.skewscope.core.report.Reason;
import io.skewscope.core.report.TimeCause;
import io.skewscope.core.report.TimeSpent;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** One step's later account less its earlier one. Time without a known cause has no part. */
final class Difference {
  private static final List<TimeCause> IDLE = List.of(SKEW, STRAGGLERS, TOO_FEW_TASKS);

  /** With more waiting for executors than this, a step's average slots say little of its work. */
  private static final double TELLING_WAIT = 0.05;

  final List<Part> parts = new ArrayList<>();
  private final Pair pair;
  private Account before;
  private Account after;
  private double inputFactor = 1;

  Difference(Pair pair) {
    this.pair = pair;
    before = pair.before().account();
    after = pair.after().account();
    if (useful(pair.before()) > 0 && useful(pair.after()) > 0) {
      splitWork();
    }
    for (TimeCause line : TimeCause.values()) {
      name(line, after.seconds(line) - before.seconds(line));
    }
  }

  /** How much sooner it ended on the smaller input, apart from changes that no fix makes. */
  double won() {
    double won =
        pair.before().wall()
            - pair.after().wall()
            + parts.stream()
                .filter(part -> part.cause() == Cause.INPUT || part.cause() == Cause.SLOTS)
                .mapToDouble(Part::seconds)
                .sum();
    return won > 0 ? won * Math.min(1, inputFactor) : won;
  }

  /** The time of its tasks that the account calls work. */
  private static double useful(Step step) {
    double work = step.account().seconds(WORK);
    return work > 0 ? step.taskSeconds() * work / (work + wasted(step)) : 0;
  }

  /** Work is rows, times the cost of a row, over slots. */
  private void splitWork() {
    double oldSlots = pair.before().slots();
    double slots = pair.after().slots();
    double implied = workGrowth() * useful(pair.before()) / useful(pair.after());
    // Each figure can be off by itself, so the slots have changed only as far as both say so.
    double fewerSlots =
        waited(before) || waited(after)
            ? implied
            : StageFigures.explained(implied, oldSlots / slots);
    double tasks = workGrowth() / fewerSlots;
    if (fewerSlots > 1) {
      before = onFewerSlots(before, fewerSlots, after, 1 / tasks);
    } else {
      after = onFewerSlots(after, 1 / fewerSlots, before, tasks);
    }
    OptionalDouble counted = pair.inputGrowth();
    double rows = counted.orElse(1);
    inputFactor = StageFigures.explained(tasks, rows);
    double[] factors = {inputFactor, workGrowth() / tasks, tasks / inputFactor};
    double[] seconds = shareOut(before.seconds(WORK), factors);
    double drawnOut = 1 + takeWhatFollowsWork();
    add(
        Cause.INPUT,
        drawnOut * seconds[0],
        rows < 0.5
            ? Words.number(1 / rows) + " times fewer rows"
            : Words.number(rows) + " times the rows");
    add(
        Cause.SLOTS,
        drawnOut * seconds[1],
        Words.number(oldSlots) + ", then " + Words.number(slots));
    if (counted.isPresent()) {
      nameCostOfRows(drawnOut * seconds[2]);
    }
  }

  private static boolean waited(Account account) {
    return account.seconds(NO_EXECUTORS) > TELLING_WAIT * account.seconds(WORK);
  }

  private double workGrowth() {
    return after.seconds(WORK) / before.seconds(WORK);
  }

  /** Slots that only stood idle in the run that had more of them made no difference. */
  private static Account onFewerSlots(Account more, double times, Account fewer, double tasks) {
    Account extra =
        Shares.scaled(
            more,
            line ->
                IDLE.contains(line.cause())
                    ? Math.max(0, line.seconds() - tasks * fewer.seconds(line.cause()))
                    : 0);
    double filled = Math.min(extra.seconds(), (times - 1) * more.seconds(WORK));
    return filled <= 0
        ? more
        : Shares.scaled(
            more,
            line ->
                line.seconds()
                    + filled
                        * (line.cause() == WORK
                            ? 1
                            : -extra.seconds(line.cause()) / extra.seconds()));
  }

  /**
   * What each factor does to a time. Those that shorten it come first, so that none takes away more
   * than there was, or adds more than there is.
   */
  private static double[] shareOut(double seconds, double[] factors) {
    double down = DoubleStream.of(factors).map(Math::log).filter(log -> log < 0).sum();
    double up = DoubleStream.of(factors).map(Math::log).filter(log -> log > 0).sum();
    double least = seconds * Math.exp(down);
    return DoubleStream.of(factors)
        .map(Math::log)
        .map(
            log ->
                log < 0
                    ? (least - seconds) * log / down
                    : log > 0 ? least * Math.expm1(up) * log / up : 0)
        .toArray();
  }

  /**
   * Longer tasks also leave slots idle for longer, and waste more. As far as such a line has only
   * kept its proportion, its change is taken out of it. Returns those proportions' sum.
   */
  private double takeWhatFollowsWork() {
    double oldWork = before.seconds(WORK);
    double work = after.seconds(WORK);
    List<TimeSpent> lines = new ArrayList<>(before.time());
    double all = 0;
    for (TimeCause line : List.of(SKEW, STRAGGLERS, TOO_FEW_TASKS, WASTED_WORK)) {
      double kept = Math.min(before.seconds(line) / oldWork, after.seconds(line) / work);
      double own =
          work == oldWork ? kept : (after.seconds(line) - before.seconds(line)) / (work - oldWork);
      double follows = Math.max(0, Math.min(kept, own));
      lines.add(new TimeSpent(line, follows * (work - oldWork)));
      all += follows;
    }
    before = Account.of(lines.stream());
    return all;
  }

  private void nameCostOfRows(double seconds) {
    double spill = pair.after().sum(stage -> stage.waste().spillBytes());
    double oldSpill = pair.before().sum(stage -> stage.waste().spillBytes());
    if (pair.planDiffers()) {
      add(Cause.PLAN, seconds, pair.changeOfJoin());
    } else if (seconds > 0
        ? spill > 2 * inputFactor * oldSpill
        : inputFactor * oldSpill > 2 * spill) {
      add(
          Cause.SPILL_AND_GC,
          seconds,
          "%s spilled, then %s".formatted(Words.bytes(oldSpill), Words.bytes(spill)));
    } else if (pair.knowsJoins() || pair.hasSameStages()) {
      add(Cause.MACHINES, seconds, "");
    }
  }

  private void name(TimeCause line, double seconds) {
    Step worse = seconds > 0 ? pair.after() : pair.before();
    switch (line) {
      case WORK, UNKNOWN -> {}
      case SKEW -> {
        if (seconds > 0 && pair.before().has(Reason.SPLIT) && !worse.has(Reason.SPLIT)) {
          add(Cause.PLAN, seconds, "AQE no longer splits a hot partition");
        } else if (seconds > 0 && pair.before().has(Reason.CURED) && !worse.has(Reason.CURED)) {
          add(Cause.PLAN, seconds, "the extension no longer cures a hot partition");
        } else if (seconds > 0 && pair.joinsDiffer()) {
          add(Cause.PLAN, seconds, pair.changeOfJoin());
        } else {
          add(Cause.SKEW, seconds, "");
        }
      }
      case STRAGGLERS ->
          add(
              worse.has(Reason.GC) || worse.has(Reason.SPILL) ? Cause.SPILL_AND_GC : Cause.MACHINES,
              seconds,
              "");
      case TOO_FEW_TASKS -> add(Cause.TASKS, seconds, "");
      case NO_EXECUTORS -> add(Cause.SLOTS, seconds, "");
      case WASTED_WORK -> nameWaste(seconds);
      case PLANNING, FILE_LISTING, JOB_COMMIT, BROADCAST, DRIVER_CODE ->
          add(Cause.DRIVER, seconds, "");
    }
  }

  /** The account has one line for garbage collection and retries, and the rows tell them apart. */
  private void nameWaste(double seconds) {
    double[] old = gcAndRetries(pair.before());
    double[] now = gcAndRetries(pair.after());
    double gc = now[0] - old[0];
    double retries = now[1] - old[1];
    double followed = wasted(pair.after()) - wasted(pair.before()) - seconds;
    double alike = Math.max(0, gc * followed) + Math.max(0, retries * followed);
    double share = alike > 0 ? Math.min(1, followed * followed / alike) : 0;
    add(Cause.SPILL_AND_GC, gc * followed > 0 ? gc * (1 - share) : gc, "");
    add(Cause.RETRIES, retries * followed > 0 ? retries * (1 - share) : retries, "");
  }

  private static double wasted(Step step) {
    return step.account().seconds(WASTED_WORK);
  }

  private static double[] gcAndRetries(Step step) {
    double gc = step.sum(stage -> stage.waste().gc());
    double retried = step.retriedSeconds();
    double byGc = gc > 0 ? Math.min(gc / step.slots(), wasted(step) * gc / (gc + retried)) : 0;
    return new double[] {byGc, retried > 0 ? wasted(step) - byGc : 0};
  }

  private void add(Cause cause, double seconds, String detail) {
    parts.add(new Part(cause, seconds, detail));
  }
}
