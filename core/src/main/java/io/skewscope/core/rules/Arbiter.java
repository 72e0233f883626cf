package io.skewscope.core.rules;

import static io.skewscope.core.rules.Rule.Rank.LAST_RESORT;
import static io.skewscope.core.rules.Rule.Rank.OVERRULES;
import static io.skewscope.core.rules.Rule.rule;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Reason;
import io.skewscope.core.rules.cost.CostModel;
import io.skewscope.core.rules.cost.Delay;
import io.skewscope.core.rules.cost.LateTasks;
import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.rules.remedy.Remedy.Tip;
import io.skewscope.core.rules.seen.AqeLimits;
import io.skewscope.core.rules.seen.BusyTasks;
import io.skewscope.core.rules.seen.FileUse;
import io.skewscope.core.rules.seen.HotPartition;
import io.skewscope.core.rules.seen.HotTask;
import io.skewscope.core.rules.seen.SharedWork;
import io.skewscope.core.rules.seen.Suspect;
import io.skewscope.core.rules.seen.Wait;
import io.skewscope.core.rules.seen.WholeStage;
import io.skewscope.core.stage.Neighbour;
import io.skewscope.core.stage.StageView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every rule, and which of them wins. A row has a reason, what finds its cause, and what chooses
 * its remedies. There is a table for each thing that can be seen, and {@link #judge} ranks those.
 */
public final class Arbiter {
  /** Why AQE left a hot partition whole. All that hold are named, and the first is the reason. */
  private static final List<Rule<Skew, ?>> HOT_PARTITION =
      List.of(
          unsplit(Reason.UNKNOWN, AqeLimits::cannotBeJudged).ranked(OVERRULES),
          unsplit(Reason.RDD, AqeLimits::isRdd),
          unsplit(Reason.SINGLE_PARTITION, HotPartition::isSingle),
          unsplit(Reason.WINDOW, hot -> hot.feeds(OperatorKind.WINDOW)),
          unsplit(Reason.AGGREGATION, HotPartition::feedsGrouping),
          unsplit(Reason.SORT, hot -> hot.feeds(OperatorKind.SORT)),
          unsplit(Reason.USER_REPARTITION, AqeLimits::isRepartition),
          unsplit(Reason.BROADCAST_STREAM, AqeLimits::isBroadcastStream),
          unsplit(Reason.JOIN_TYPE, hot -> AqeLimits.unsplittableSide(hot) != null),
          unsplit(Reason.INDIRECT_INPUT, AqeLimits::hasIndirectInput),
          unsplit(Reason.UNSPLITTABLE_BLOCK, AqeLimits::hasLargeBlock),
          unsplit(Reason.STREAMING, AqeLimits::isStreaming),
          unsplit(Reason.AQE_DISABLED, AqeLimits::isOff),
          unsplit(Reason.SKEW_JOIN_DISABLED, AqeLimits::splittingIsOff),
          unsplit(Reason.BLIND_STATISTICS, AqeLimits::isBlind),
          unsplit(Reason.BELOW_THRESHOLD, AqeLimits::isBelowThreshold),
          unsplit(Reason.BELOW_FACTOR, AqeLimits::isBelowFactor),
          unsplit(Reason.EXTRA_SHUFFLE, AqeLimits::needsExtraShuffle),
          unsplit(Reason.EXTRA_SHUFFLE, AqeLimits::isVetoed).ranked(LAST_RESORT),
          unsplit(Reason.LOST_MAP_OUTPUTS, AqeLimits::lostMapOutputs).ranked(LAST_RESORT),
          unsplit(Reason.UNKNOWN, hot -> true).ranked(LAST_RESORT));

  /** Why a task is slow. The first wins: data before machines, as it also brings GC and spill. */
  private static final List<Rule<Suspect, ?>> SLOW_TASK =
      List.of(
          rule(Reason.NON_EQUI_JOIN, DataRules::nonEquiJoin, KeyRemedies::ofHeavyKey),
          rule(Reason.ROW_EXPLOSION, DataRules::lowestCostlyJoin, KeyRemedies::ofHeavyKey),
          rule(Reason.ROW_EXPLOSION, DataRules::explode, KeyRemedies::ofExplode),
          rule(Reason.DATA_SKEW, Collision::in, PartitionRemedies::ofCollision),
          rule(Reason.DATA_SKEW, DataRules::largerShuffleInput, KeyRemedies::ofHeavyKey),
          rule(Reason.HOT_BUCKET, DataRules::hotBucket, SourceRemedies::ofHotBucket),
          rule(Reason.INPUT_SKEW, DataRules::largerInput, SourceRemedies::ofLargePiece),
          rule(Reason.GC, MachineRules::garbageCollection, Tip.MORE_HEAP),
          rule(Reason.FETCH_WAIT, MachineRules::fetchWait, Tip.CHECK_NETWORK),
          rule(Reason.SLOW_EXECUTOR, MachineRules::slowExecutor, Tip.REPLACE_MACHINE),
          rule(Reason.WAITING, MachineRules::waiting, Tip.TIME_OUT_CALLS),
          rule(Reason.SPILL, MachineRules::spill, MachineRules::ofSpill),
          rule(Reason.UNKNOWN, MachineRules.Unexplained::new, Tip.DUMP_THREADS).of(Kind.STRAGGLER));

  /**
   * Why fewer tasks have rows than there are slots. The first wins. What the job itself asks for
   * explains even a task that would otherwise be hot or a straggler.
   */
  private static final List<Rule<BusyTasks, ?>> FEW_TASKS =
      List.of(
          rule(Reason.COALESCE, FewTaskRules::coalesce, PartitionRemedies::ofCoalesce)
              .ranked(OVERRULES),
          rule(Reason.REPARTITION, FewTaskRules::keyless, PartitionRemedies::ofShuffle)
              .ranked(OVERRULES),
          rule(Reason.NON_EQUI_JOIN, FewTaskRules::notIn, Tip.NOT_EXISTS),
          rule(Reason.UNKNOWN, FewTaskRules::oneRow, Tip.DUMP_LONE_TASK).of(Kind.STRAGGLER),
          rule(Reason.REPARTITION, FewTaskRules::optimizedWrite, Tip.SMALLER_DELTA_BINS),
          rule(Reason.UNSPLITTABLE_INPUT, FewTaskRules::fewBuckets, SourceRemedies::ofFewBuckets),
          rule(Reason.REPARTITION, FewTaskRules::fewPartitions, PartitionRemedies::ofShuffle),
          rule(Reason.AQE_MERGED, FewTaskRules::aqeMerged, PartitionRemedies::ofMerging),
          rule(Reason.REPARTITION, Collision::among, PartitionRemedies::ofCollision),
          rule(Reason.FEW_KEYS, FewTaskRules::fewKeys, PartitionRemedies::ofFewKeys),
          rule(Reason.JDBC, FewTaskRules::jdbc, SourceRemedies::ofJdbc),
          rule(Reason.INPUT_SKEW, FewTaskRules::rowGroups, SourceRemedies::ofRowGroups),
          rule(Reason.UNSPLITTABLE_INPUT, FewTaskRules::fewPieces, SourceRemedies::ofFewPieces),
          rule(Reason.UNKNOWN, FewTaskRules::unknown, Tip.SEE_FIRST_OPERATOR)
              .of(Kind.TOO_FEW_TASKS));

  /** What the tasks did in vain, though none need stand out. Each that holds is a finding. */
  private static final List<Rule<SharedWork, ?>> WASTE =
      List.of(
          rule(Reason.LOST_EXECUTOR, WasteRules::lostExecutor, WasteRules::ofRetries),
          rule(Reason.FAILED_TASKS, WasteRules::failedTasks, WasteRules::ofRetries),
          rule(Reason.NESTED_LOOP, WasteRules::nestedLoop, WasteRules::ofNestedLoop),
          rule(Reason.GC, WasteRules::garbageCollection, Tip.MORE_HEAP).of(Kind.WASTED_WORK),
          rule(Reason.SPILL, WasteRules::spill, WasteRules::ofSpill).of(Kind.WASTED_WORK));

  /** What a scan or a write of a finished query may suffer from. Each that holds is a finding. */
  private static final List<Rule<FileUse, ?>> FILES =
      List.of(
          rule(Reason.SMALL_FILES_WRITTEN, FileRules::smallWritten, SourceRemedies::ofSmallFiles),
          rule(Reason.SMALL_FILES_READ, FileRules::smallRead, SourceRemedies::ofSmallFiles),
          rule(Reason.ROW_FORMAT, FileRules::rowFormat, new Remedy.StoreAsParquet("", 0)),
          rule(Reason.FILTER_NOT_PUSHED, FileRules::filterNotPushed, Tip.BARE_COLUMN));

  /** Why work stood still. The first wins. */
  private static final List<Rule<Wait, ?>> WAITS =
      List.of(
          rule(Reason.QUEUED, DelayRules::queued, Tip.FAIR_POOLS),
          rule(Reason.NO_EXECUTORS, DelayRules::noExecutors, Tip.GET_EXECUTORS),
          rule(Reason.PLANNING, DelayRules::lookUp, Tip.LOOK_UP_LESS),
          rule(Reason.PLANNING, DelayRules::planning, Tip.SMALLER_PLAN),
          rule(Reason.PLANNING, DelayRules::preparing, Tip.DUMP_DRIVER),
          rule(Reason.FILE_LISTING, DelayRules::listing, Tip.LIST_LESS),
          rule(Reason.JOB_COMMIT, DelayRules::commit, Tip.COMMIT_LESS),
          rule(Reason.BROADCAST, DelayRules::broadcast, Tip.BROADCAST_LESS),
          rule(Reason.DRIVER_CODE, DelayRules::ownCode, Tip.WORK_ON_EXECUTORS),
          rule(Reason.DRIVER_CODE, DelayRules::pause, Tip.FIND_THE_WAIT));

  /** A hot task that keeps dying. Its remedies and its cost are those of the skew. */
  private static final List<Rule<WholeStage, ?>> DYING_TASK =
      List.of(
          rule(Reason.OUT_OF_MEMORY, WholeStageRules::outOfMemory),
          rule(Reason.EXECUTOR_LOST, WholeStageRules::dying));

  private static final List<Rule<WholeStage, ?>> SPLITS =
      List.of(
          rule(Reason.CURED, ExtensionRules::cured), rule(Reason.SPLIT, WholeStageRules::split));

  private static final List<Rule<WholeStage, ?>> MACHINES =
      List.of(rule(Reason.SLOW_EXECUTOR, WholeStageRules::slowMachines, Tip.REPLACE_MACHINE));

  private static final List<Rule<WholeStage, ?>> LEFT_OVER =
      List.of(
          rule(Reason.UNKNOWN, WholeStageRules::idleSlots, WholeStageRules::ofIdleSlots)
              .of(Kind.TOO_FEW_TASKS));

  /**
   * All that is decided of a stage.
   *
   * @param decisions none where so little can be won that the stage is to stay quiet
   * @param possibleSplit what the advice on the next stage builds on
   */
  public record Ruling(
      List<Decision> decisions, CostModel costs, @Nullable PossibleSplit possibleSplit) {}

  private Arbiter() {}

  /** Null for a stage in which nothing stands out. */
  public static @Nullable Ruling judge(WholeStage whole, Map<Long, PossibleSplit> earlierSplits) {
    StageView stage = whole.stage();
    List<Decision> ofTasks = new ArrayList<>();
    PossibleSplit possible = null;
    // 1. Hot tasks, and the splits that kept others from being so.
    if (!whole.hotTasks().isEmpty()) {
      Skew skew = Skew.of(stage, whole.hotTasks(), earlierSplits);
      Decision hot = ofHotTasks(skew, whole.hotTasks());
      possible = PossibleSplit.of(skew, hot.reasons());
      ofTasks.add(hot);
      Rule.first(DYING_TASK, whole).ifPresent(dying -> ofTasks.add(ofDyingTask(dying, hot)));
    }
    Rule.first(SPLITS, whole).map(Arbiter::alone).ifPresent(ofTasks::add);
    // 2. The other tasks that are slow, and slow machines.
    ofTasks.addAll(ofSlowTasks(whole));
    // 3. Too few tasks, if the job asks for that or nothing above is to blame.
    List<Decision> all = withFewTasks(stage, ofTasks);
    // 4. Wasted work, which must not count the tasks that are blamed above a second time.
    List<Decision> wasted = ofWaste(whole, all);
    // 5. Idle slots, if nothing that has a price is.
    if (blamesNothing(all) && wasted.stream().noneMatch(one -> one.delay().isKnown())) {
      Rule.first(LEFT_OVER, whole).map(Arbiter::alone).ifPresent(all::add);
    }
    ofTasks.addAll(0, wasted);
    all.addAll(0, wasted);
    if (all.isEmpty()) {
      return null;
    }
    // 6. Too few tasks are no finding where little can be won, as when others use the idle slots.
    List<Neighbour> neighbours = whole.neighbours().get();
    Decision last = all.get(all.size() - 1);
    CostModel atBest = costsOf(stage, all.stream().map(Decision::delay), neighbours);
    List<Decision> kept =
        last.kind() == Kind.TOO_FEW_TASKS && atBest.isNegligible(last.delay()) ? ofTasks : all;
    CostModel costs =
        kept.isEmpty()
            ? atBest
            : costsOf(stage, kept.stream().map(Decision::pricedDelay), neighbours);
    return new Ruling(kept, costs, possible);
  }

  public static List<Decision> judge(FileUse use) {
    return Rule.all(FILES, use).stream().map(Arbiter::alone).toList();
  }

  public static @Nullable Decision judge(Wait wait) {
    return Rule.first(WAITS, wait).map(Arbiter::alone).orElse(null);
  }

  private static Decision ofHotTasks(Skew skew, List<HotTask> tasks) {
    StageView stage = skew.hot().stage();
    return ExtensionRules.advise(
        stage,
        Decision.of(Rule.all(HOT_PARTITION, skew), LateTasks.hot(stage, tasks), tasks.get(0)));
  }

  private static Decision ofDyingTask(Rule.Match dying, Decision skew) {
    HotPartition hot = requireNonNull(dying.cause().hot());
    LateTasks late = new LateTasks(hot.branch(), Set.of(hot.input().task()), Delay.NONE);
    return new Decision(
        dying.kind(), List.of(dying.reason()), List.of(dying.cause()), skew.remedies(), late, null);
  }

  /** One for each reason, as told by its slowest task. A slow machine speaks for its stragglers. */
  private static List<Decision> ofSlowTasks(WholeStage whole) {
    Map<Reason, List<Suspect>> byReason = new LinkedHashMap<>();
    for (Suspect suspect : Suspect.of(whole)) {
      Reason reason = Rule.first(SLOW_TASK, suspect).orElseThrow().reason();
      byReason.computeIfAbsent(reason, unused -> new ArrayList<>()).add(suspect);
    }
    List<Decision> decisions = new ArrayList<>();
    Rule.first(MACHINES, whole)
        .ifPresent(
            machines -> {
              List<Suspect> there =
                  Objects.requireNonNullElse(byReason.remove(machines.reason()), List.of());
              LateTasks late = LateTasks.slow(whole, there, whole.slowMachines());
              decisions.add(Decision.of(List.of(machines), late, null));
            });
    for (List<Suspect> slow : byReason.values()) {
      Suspect worst = Collections.max(slow, Comparator.comparingLong(one -> one.task().millis()));
      Rule.Match match = Rule.first(SLOW_TASK, worst).orElseThrow();
      decisions.add(Decision.of(List.of(match), LateTasks.slow(whole, slow, List.of()), worst));
    }
    return decisions;
  }

  /** Every cluster has a failure or a pause now and then, so a price must be worth a warning. */
  private static List<Decision> ofWaste(WholeStage whole, List<Decision> others) {
    SharedWork work =
        new SharedWork(
            whole.stage(),
            others.stream().flatMap(one -> one.late().partitions().stream()).collect(toSet()),
            others.stream()
                .filter(one -> one.reason() == Reason.NON_EQUI_JOIN)
                .flatMap(one -> Stream.ofNullable(one.cause().operator()))
                .toList());
    List<Decision> decisions = new ArrayList<>();
    for (Rule.Match match : Rule.all(WASTE, work)) {
      Delay delay = ((WasteRules.Waste) match.cause()).delay();
      if (!match.cause().priced()
          || costsOf(whole.stage(), Stream.of(delay), whole.neighbours().get()).total().warning()) {
        decisions.add(Decision.of(List.of(match), new LateTasks(null, Set.of(), delay), null));
      }
    }
    return decisions;
  }

  private static List<Decision> withFewTasks(StageView stage, List<Decision> others) {
    List<Decision> all = new ArrayList<>(others);
    BusyTasks busy = BusyTasks.of(stage);
    if (busy == null) {
      return all;
    }
    Rule.Match few = Rule.first(FEW_TASKS, busy).orElse(null);
    HotTask lone = busy.hotTask();
    // Among several tasks, one that is far longer has a trouble of its own.
    if (few != null && few.rank() == OVERRULES && (busy.count() <= 2 || !busy.areUneven())) {
      all.clear();
    } else if (!blamesNothing(others)) {
      return all;
    } else if (lone != null) {
      all.add(ofHotTasks(Skew.of(lone.spotIn(stage), null), List.of(lone)));
      return all;
    } else if (few == null
        || (stage.running() && busy.areUneven() && few.reason() != Reason.AQE_MERGED)) {
      // The longest may yet turn out to be a straggler.
      return all;
    }
    all.add(ExtensionRules.advise(stage, Decision.of(List.of(few), LateTasks.busy(busy), busy)));
    return all;
  }

  private static Rule<Skew, ?> unsplit(Reason reason, Predicate<HotPartition> holds) {
    return Rule.<Skew, Cause>rule(
            reason,
            skew -> holds.test(skew.hot()) ? new WholeStageRules.Unsplit(skew.hot(), reason) : null,
            (skew, cause) -> KeyRemedies.of(skew, false))
        .of(Kind.UNHANDLED_SKEW);
  }

  static List<Reason> blockersOf(Skew skew) {
    return Rule.all(HOT_PARTITION, skew).stream().map(Rule.Match::reason).toList();
  }

  private static Decision alone(Rule.Match match) {
    return Decision.of(List.of(match), LateTasks.NONE, null);
  }

  private static boolean blamesNothing(List<Decision> decisions) {
    return decisions.stream().allMatch(one -> one.kind() == Kind.HANDLED_SKEW);
  }

  private static CostModel costsOf(StageView stage, Stream<Delay> all, List<Neighbour> beside) {
    return new CostModel(stage, all.filter(Delay::isKnown).toList(), beside);
  }
}
