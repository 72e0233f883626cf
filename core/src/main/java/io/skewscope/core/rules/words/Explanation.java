package io.skewscope.core.rules.words;

import static io.skewscope.core.text.Words.bytes;
import static io.skewscope.core.text.Words.count;
import static io.skewscope.core.text.Words.millis;
import static java.util.Objects.requireNonNull;

import io.skewscope.core.config.ExtensionSettings;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.TaskPoint;
import io.skewscope.core.rules.Decision;
import io.skewscope.core.rules.cost.Cost;
import io.skewscope.core.rules.seen.AqeLimits;
import io.skewscope.core.rules.seen.BusyTasks;
import io.skewscope.core.rules.seen.Excess;
import io.skewscope.core.rules.seen.HotKeys;
import io.skewscope.core.rules.seen.HotPartition;
import io.skewscope.core.rules.seen.HotTask;
import io.skewscope.core.rules.seen.Suspect;
import io.skewscope.core.stage.TaskRun;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Puts a decision into words: what was seen, then why, with the same numbers by name. */
public final class Explanation {
  private final StringJoiner text = new StringJoiner(" ");
  private final Map<String, Double> evidence = new LinkedHashMap<>();
  private final List<String> missing = new ArrayList<>();

  private Explanation() {}

  public static Finding.Grounds of(
      Decision decision, @Nullable HotKey key, @Nullable Cost cost, List<TaskPoint> tasks) {
    Explanation out = new Explanation();
    out.tellSymptom(decision);
    decision.causes().forEach(cause -> CauseWords.tell(cause, out));
    if (key != null) {
      out.tell(key, requireNonNull(decision.cause().hot()));
    }
    if (cost != null && cost.limit() != Cost.Limit.NONE) {
      out.say(
          cost.limit() == Cost.Limit.SLOTS
              ? "The other slots have work for most of that time, so a fix saves little unless the job also gets more slots."
              : "Another stage runs beside this one for most of that time, so fixing this stage alone saves little.");
    }
    return new Finding.Grounds(
        Gist.of(decision),
        out.text.toString(),
        Collections.unmodifiableMap(out.evidence),
        List.copyOf(out.missing),
        tasks);
  }

  Explanation say(String sentence, Object... parts) {
    text.add(Sentences.fill(sentence, parts));
    return this;
  }

  Explanation measure(String name, Number value) {
    evidence.put(name, value.doubleValue());
    return this;
  }

  Explanation lacks(boolean lacking, String what) {
    if (lacking) {
      missing.add(what);
    }
    return this;
  }

  /** Such as "9 MiB (median task: 1 MiB)". It also notes the ratio as evidence. */
  String compare(Excess excess) {
    if (excess.peers() > 0) {
      measure("causeRatio", excess.ratio());
    }
    return Sentences.of(excess);
  }

  /**
   * What is known of an input that does not explain a task's time. It may not have been counted.
   */
  Explanation size(Excess input) {
    if (input.peers() > 0 && input.ratio() >= Excess.MIN_RATIO) {
      return say("It reads %s, which alone does not explain its time.", Sentences.of(input));
    }
    return input.own() > 0 && input.ratio() < Excess.MIN_RATIO
        ? say("Its input is of normal size.")
        : this;
  }

  private void tellSymptom(Decision decision) {
    int count = decision.late().partitions().size();
    if (decision.symptom() instanceof HotTask worst) {
      HotPartition hot = requireNonNull(decision.cause().hot());
      tell(hot, worst);
      measure("hotTasks", count);
      if (count > 1) {
        say("%s tasks of this stage read a hot partition.", Words.number(count));
      }
      if (hot.feedsSplittableJoin()) {
        measure("aqeSplitsAboveBytes", hot.stage().aqe().splitsAbove(hot.medianBytes()));
      }
      lacks(hot.exchange() == null && !AqeLimits.isRdd(hot), "the query plan of this stage");
      lacks(
          hot.input().partitions() == null,
          "the sizes of the original partitions and of their map outputs, which only the attached agent sees: the median is an estimate, and an unsplittable block (one very large map output) would go unseen");
      lacks(
          hot.input().partitions() == null
              && hot.feeds(OperatorKind.SHUFFLED_JOIN)
              && !ExtensionSettings.read(hot.stage().context().sparkSettings()).isLoaded(),
          "whether Skewscope's extension would cure it with no change to the job, which only the attached agent can tell");
    } else if (decision.symptom() instanceof Suspect worst) {
      TaskRun task = worst.task();
      long peers = worst.straggler().peerMedianMillis();
      say(
          "Task %d on executor %s %s %s, while the median task took %s.",
          task.partition(),
          task.attempt().executor(),
          task.running() ? "has run for" : task.succeeded() ? "took" : "was stopped after",
          millis(task.millis()),
          millis(peers));
      if (count > 1) {
        say("It is the slowest of %d slow tasks.", count);
      }
      measure("task", task.partition()).measure("stragglers", count);
      measure("taskSeconds", task.millis() / 1000.0).measure("peerMedianSeconds", peers / 1000.0);
    } else if (decision.symptom() instanceof BusyTasks busy) {
      TaskRun longest = busy.runs().isEmpty() ? null : busy.longest();
      say(
          "%s all of this stage's work, although the job has %s.",
          busy.count() == 1 ? "One task does" : Words.number(busy.count()) + " tasks do",
          count(busy.slots(), "task slot"));
      if (longest != null) {
        say(
            "%s %s %s.",
            busy.count() == 1 ? "It" : "The longest",
            longest.running() ? "has run for" : "took",
            millis(longest.millis()));
        measure("taskSeconds", longest.millis() / 1000.0);
      }
      measure("busyTasks", busy.count()).measure("slots", busy.slots());
    }
  }

  void tell(HotPartition hot, HotTask task) {
    long median = hot.medianBytes();
    String times = Words.number((double) hot.partitionBytes() / median);
    say(
        "%s is %s%s.",
        nameOf(hot),
        bytes(hot.partitionBytes()),
        task.peerMedianBytes() > 0 && median > 1
            ? (hot.knowsPartitions() ? ", " : ", about ") + times + " times the median partition"
            : "");
    say(
        task.peerMedianBytes() > 0
            ? "Its task reads %s, while the median task reads %s."
            : "One task reads it all while the other task slots stand idle.",
        bytes(task.bytes()),
        bytes(task.peerMedianBytes()));
    measure("task", task.partition()).measure("taskBytes", task.bytes());
    measure("peerMedianBytes", task.peerMedianBytes());
    Optional.ofNullable(hot.input().partition()).ifPresent(number -> measure("partition", number));
    measure("partitionBytes", hot.partitionBytes()).measure("medianPartitionBytes", median);
  }

  /** Such as "Left partition 193 of SortMergeJoin on customer_id". */
  private static String nameOf(HotPartition hot) {
    Integer partition = hot.input().partition();
    String what =
        (hot.join() == null ? "" : Words.of(hot.side()) + " ")
            + (partition != null
                ? "partition " + partition
                : "input to task " + hot.input().task());
    return Words.capitalized(what)
        + (hot.user() != null
            ? " of " + hot.user().name()
            : hot.exchange() != null ? " of the shuffle" : "")
        + (hot.keys().isEmpty() ? "" : " on " + hot.keyNames());
  }

  private void tell(HotKey key, HotPartition hot) {
    Double share = key.share();
    if (share != null) {
      say("Key %s is about %s of this partition.", key.value(), Words.percent(share));
    } else {
      say(
          "Hint: %s hashes to this partition, so it may be the hot key. That could be chance: any value has a 1 in %s chance of landing here.",
          key.value(), Words.number(HotKeys.partitionCount(hot)));
    }
  }
}
