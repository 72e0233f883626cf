package io.skewscope.core.explain;

import io.skewscope.core.detect.HotTask;
import io.skewscope.core.detect.Split;
import io.skewscope.core.detect.TaskInput;
import io.skewscope.core.plan.KeyUsers;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Reason;
import io.skewscope.core.stage.Deaths;
import io.skewscope.core.stage.StageView;
import io.skewscope.core.text.Words;
import java.util.List;

/** Puts hot tasks, AQE's splits and hot tasks that die into words and numbers. */
public final class SkewExplainer {
  private SkewExplainer() {}

  public static HotSpot spotOf(StageView stage, HotTask task) {
    return HotSpot.of(
        stage, task.branch(), TaskInput.of(stage, task.branch(), task.partition(), task.attempt()));
  }

  /** Explains the largest of the hot tasks. */
  public static Diagnosis unhandled(StageView stage, List<HotTask> hot) {
    HotTask worst = hot.get(0);
    HotSpot spot = spotOf(stage, worst);
    Diagnosis diagnosis = new Diagnosis(Kind.UNHANDLED_SKEW, Blockers.of(spot));
    describe(diagnosis, spot, worst);
    diagnosis.measure("hotTasks", hot.size());
    if (hot.size() > 1) {
      diagnosis.say(Words.number(hot.size()) + " tasks are hot.");
    }
    for (Reason reason : diagnosis.reasons()) {
      diagnosis.say(BlockerText.of(reason, spot));
    }
    if (spot.feeds(OperatorKind.SHUFFLED_JOIN)) {
      diagnosis.measure(
          "aqeSplitsAboveBytes", (double) stage.aqe().splitsAbove(spot.medianBytes()));
    }
    if (spot.exchange() == null && diagnosis.reason() != Reason.RDD) {
      diagnosis.lacks("the query plan of this stage");
    }
    if (spot.input().partitions() == null) {
      diagnosis.lacks(
          "the sizes of the original partitions and of their map outputs, which only the attached"
              + " agent sees: the median is an estimate, and an unsplittable block goes unseen");
    }
    return diagnosis;
  }

  private static void describe(Diagnosis diagnosis, HotSpot spot, HotTask task) {
    diagnosis.at(spot);
    diagnosis.on(task.attempt());
    long median = spot.medianBytes();
    boolean compared = task.peerMedianBytes() > 0 && median > 1;
    diagnosis.say(
        "%s is %s%s."
            .formatted(
                spot.describe(),
                Words.bytes((double) spot.partitionBytes()),
                compared
                    ? ", %s%s times the median"
                        .formatted(
                            spot.knowsPartitions() ? "" : "about ",
                            Words.number((double) spot.partitionBytes() / median))
                    : ""));
    diagnosis.say(
        task.peerMedianBytes() > 0
            ? "Its task reads %s against its peers' %s."
                .formatted(
                    Words.bytes((double) task.bytes()),
                    Words.bytes((double) task.peerMedianBytes()))
            : "One task reads it all while the other slots stand idle.");
    diagnosis.measure("task", task.partition());
    diagnosis.measure("taskBytes", (double) task.bytes());
    diagnosis.measure("peerMedianBytes", (double) task.peerMedianBytes());
    Integer partition = spot.input().partition();
    if (partition != null) {
      diagnosis.measure("partition", partition.doubleValue());
    }
    diagnosis.measure("partitionBytes", (double) spot.partitionBytes());
    diagnosis.measure("medianPartitionBytes", (double) median);
  }

  public static Diagnosis handled(StageView stage, List<Split> splits) {
    Diagnosis diagnosis = new Diagnosis(Kind.HANDLED_SKEW, Reason.SPLIT);
    Operator exchange = TaskInput.exchangeOf(stage, splits.get(0).input());
    Operator user = exchange == null ? null : KeyUsers.above(exchange);
    diagnosis.at(user != null ? user : exchange);
    int partitions = splits.stream().mapToInt(Split::partitions).sum();
    int pieces = splits.stream().mapToInt(Split::pieces).sum();
    double bytes = splits.stream().mapToDouble(Split::bytes).sum();
    double reread = splits.stream().mapToDouble(Split::rereadBytes).sum();
    diagnosis.say(
        "AQE split %s of %s into %s%s."
            .formatted(
                Words.count(partitions, "skewed partition"),
                Words.bytes(bytes),
                Words.count(pieces, "task"),
                reread == 0
                    ? ""
                    : ", which read " + Words.bytes(reread) + " of the other side again"));
    diagnosis.measure("partitions", partitions);
    diagnosis.measure("splits", pieces);
    diagnosis.measure("splitBytes", bytes);
    diagnosis.measure("rereadBytes", reread);
    return diagnosis;
  }

  /** Explains a hot task that keeps dying. */
  public static Diagnosis failure(StageView stage, HotTask task, Deaths deaths) {
    Diagnosis diagnosis =
        new Diagnosis(
            Kind.SKEW_FAILURE, deaths.outOfMemory() ? Reason.OUT_OF_MEMORY : Reason.EXECUTOR_LOST);
    describe(diagnosis, spotOf(stage, task), task);
    diagnosis.say(
        "It has %s %s. A retry will not help: every attempt gets the same rows."
            .formatted(
                deaths.outOfMemory() ? "run out of memory" : "taken its executor down",
                deaths.count() == 1 ? "once" : deaths.count() + " times"));
    diagnosis.measure("failedAttempts", deaths.count());
    return diagnosis;
  }
}
