package io.skewscope.core.rules.words;

import static io.skewscope.core.text.Words.bytes;
import static io.skewscope.core.text.Words.count;
import static io.skewscope.core.text.Words.millis;
import static java.util.Objects.requireNonNull;

import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Term;
import io.skewscope.core.rules.Cause;
import io.skewscope.core.rules.Collision;
import io.skewscope.core.rules.DataRules;
import io.skewscope.core.rules.DelayRules;
import io.skewscope.core.rules.ExtensionRules;
import io.skewscope.core.rules.FewTaskRules;
import io.skewscope.core.rules.FileRules;
import io.skewscope.core.rules.MachineRules;
import io.skewscope.core.rules.WasteRules;
import io.skewscope.core.rules.WholeStageRules;
import io.skewscope.core.rules.seen.FileUse;
import io.skewscope.core.rules.seen.SlowMachine;
import io.skewscope.core.rules.seen.SplitDetector;
import io.skewscope.core.rules.seen.TaskSource;
import io.skewscope.core.stage.TaskRun;
import io.skewscope.core.text.Words;

/** The sentences of each cause. */
final class CauseWords {
  private static final String DATA_NOT_MACHINES =
      "More executors or speculation will not help: a speculative copy of the task gets the same rows.";
  private static final String ROW_GROUPS =
      "The file is cut into several splits, but each row group is read by just one of them, so the others get no rows.";

  private CauseWords() {}

  static void tell(Cause cause, Explanation out) {
    if (cause instanceof DelayRules.OfWait delay) {
      DelayWords.tell(delay, out);
    } else if (cause instanceof WasteRules.Waste waste) {
      WasteWords.tell(waste, out);
    } else if (cause instanceof WholeStageRules.Unsplit unsplit) {
      out.say("%s", LimitWords.of(unsplit.limit(), unsplit.hot()));
    } else if (cause instanceof WholeStageRules.Dying dying) {
      int deaths = dying.attempts().count();
      out.tell(dying.hot(), dying.doomed());
      out.say(
          "It has %s %s. A retry will not help: every attempt gets the same rows.",
          dying.attempts().outOfMemory() ? "run out of memory" : "lost its executor",
          deaths == 1 ? "once" : deaths + " times");
      out.measure("failedAttempts", deaths);
    } else if (cause instanceof ExtensionRules.Cured cured) {
      ExtensionWords.tell(cured, out);
    } else if (cause instanceof ExtensionRules.Left left) {
      ExtensionWords.tell(left, out);
    } else if (cause instanceof WholeStageRules.SplitByAqe aqe) {
      int partitions = aqe.splits().stream().mapToInt(SplitDetector.Split::partitions).sum();
      int pieces = aqe.splits().stream().mapToInt(SplitDetector.Split::pieces).sum();
      long bytes = aqe.splits().stream().mapToLong(SplitDetector.Split::bytes).sum();
      long reread = aqe.splits().stream().mapToLong(SplitDetector.Split::rereadBytes).sum();
      out.say(
          "AQE split %s of %s into %s%s.",
          count(partitions, "skewed partition"),
          bytes(bytes),
          count(pieces, "task"),
          reread == 0 ? "" : Sentences.rereading(reread));
      out.measure("partitions", partitions).measure("splits", pieces);
      out.measure("splitBytes", bytes).measure("rereadBytes", reread);
    } else if (cause instanceof WholeStageRules.SlowMachines slow) {
      for (SlowMachine machine : slow.machines().stream().limit(3).toList()) {
        out.say(
            (machine.executors().size() == 1
                    ? "Executor %s on %s takes"
                    : "Executors %s on %s take")
                + " %s times as long as the other executors for the same amount of input, measured over %s.",
            Words.shorten(String.join(", ", machine.executors()), 60),
            machine.pace().host(),
            Words.number(machine.slowdown()),
            count(machine.pace().tasks(), "task"));
      }
      out.say("The cause is the machine, not the data.");
      out.measure(
          "slowExecutors", slow.machines().stream().mapToInt(one -> one.executors().size()).sum());
      out.measure("slowdown", slow.machines().get(0).slowdown());
    } else if (cause instanceof WholeStageRules.IdleSlots idle) {
      out.say(
          "This stage took %s, and its %s task slots stood idle for %s of that time. It had %s with rows, of which the longest took %s. No task was skewed or a straggler.",
          millis(idle.stageMillis()),
          Words.number(idle.slots()),
          Words.percent(idle.idleShare()),
          count(idle.tasks(), "task"),
          millis(idle.longestMillis()));
      out.measure("idleShare", idle.idleShare()).measure("slots", idle.slots());
    } else {
      ofMachine(cause, out);
    }
  }

  private static void ofMachine(Cause cause, Explanation out) {
    if (cause instanceof MachineRules.GarbageCollection gc) {
      out.size(gc.input()).say("Garbage collection took %s.", out.compare(gc.time()));
    } else if (cause instanceof MachineRules.FetchWait wait) {
      out.size(wait.input()).say("It waited for shuffle blocks for %s.", out.compare(wait.time()));
    } else if (cause instanceof MachineRules.SlowExecutor) {
      out.say(
          "Every task on that executor is slow, and no task on any other is. The cause is the machine, not the data.");
    } else if (cause instanceof MachineRules.Waiting waiting) {
      out.size(waiting.input())
          .say(
              "It used only %s of CPU time, so it waited for something outside Spark.",
              millis(waiting.cpuMillis()));
    } else if (cause instanceof MachineRules.Spill spill) {
      out.size(spill.input()).say("It spilled %s to disk.", out.compare(spill.spilled()));
    } else if (cause instanceof MachineRules.Unexplained unexplained) {
      TaskRun task = unexplained.suspect().task();
      out.say("None of Spark's task metrics explains why%s.", task.running() ? " so far" : "");
      out.lacks(
          !task.succeeded(),
          "the task's final metrics, with its CPU time, which come when it succeeds");
    } else {
      ofFewTasks(cause, out);
    }
  }

  private static void ofFewTasks(Cause cause, Explanation out) {
    if (cause instanceof FewTaskRules.Coalesce coalesce) {
      out.say(
          "coalesce(%d) does not shuffle, so the work before it also runs in that few tasks. Without the coalesce, that work has %s.",
          coalesce.tasks(), count(coalesce.before(), "partition"));
    } else if (cause instanceof FewTaskRules.FewPartitions few) {
      out.say(
          few.input().isSetBySession()
              ? "Its shuffle has %s, which is set by spark.sql.shuffle.partitions."
              : "The job asks for a shuffle into %s.",
          count(few.partitions(), "partition"));
    } else if (cause instanceof FewTaskRules.NotIn) {
      out.say(
          "NOT IN over several columns runs as a nested loop, which tests each row against every row of the subquery.");
    } else if (cause instanceof FewTaskRules.OneRow) {
      out.say(
          "It has read at most one row, so more tasks would not help. It either waits for something, or does long work on that row.");
    } else if (cause instanceof FewTaskRules.OptimizedWrite) {
      out.say(
          "Delta's optimized write packs the rows into few tasks in order to make large files.");
    } else if (cause instanceof FewTaskRules.FewBuckets few) {
      out.say(
          "Its table has too few buckets, and %s reads each bucket in one task.",
          few.user().name());
    } else if (cause instanceof FewTaskRules.Merged merged) {
      out.say(
          "AQE merged the %s of its shuffle, since they hold only %s. AQE looks only at their size, and does not know how much work follows.",
          count(merged.input().shuffle().partitions(), "partition"),
          bytes(merged.input().totalBytes()));
      out.lacks(
          !merged.priced(),
          "the sizes of the original partitions, which only the attached agent sees: if a few keys have most of the rows, the fix will not help, so no saving is stated");
    } else if (cause instanceof FewTaskRules.FewKeys few) {
      String keys = few.hot().keys().isEmpty() ? "a key" : few.hot().keyNames();
      boolean apart = few.filled() > 0 && (long) few.filled() * few.filled() <= few.partitions();
      out.say(
          few.filled() > 0
              ? "Its rows are shuffled by %s, and fill only %s of its %s."
              : "Its rows are shuffled by %s, and the longest task reads a single one of its %3$s.",
          keys,
          few.filled(),
          count(few.partitions(), "partition"));
      if (apart) {
        out.say(
            "So the key has about that few values, and more partitions or executors change nothing.");
      }
      out.lacks(
          !apart,
          "how many values the key has: if several share a partition, more partitions help");
    } else if (cause instanceof FewTaskRules.Jdbc jdbc) {
      out.say(
          "The JDBC read has %s.",
          jdbc.partitions() > jdbc.filled()
              ? count(jdbc.partitions(), "partition") + ", but the others get no rows"
              : count(jdbc.filled(), "connection"));
    } else if (cause instanceof FewTaskRules.RowGroups) {
      out.say(ROW_GROUPS);
    } else if (cause instanceof FewTaskRules.FewPieces few) {
      out.say(
          !few.source().compressedFile().isEmpty()
              ? "A compressed text file cannot be split."
              : "Its rows come in only %s.",
          count(few.pieces(), "partition"));
      out.lacks(
          !few.priced(), "how many rows it has: if each task has only one, more tasks cannot help");
    } else if (cause instanceof FewTaskRules.FewForNoReason few) {
      out.say(
          "Why it has so few tasks is not known. No coalesce, repartition, merging by AQE or unsplittable file explains it.");
      out.lacks(few.lacksPlan(), "the query plan of this stage");
    } else {
      ofFiles(cause, out);
    }
  }

  private static void ofFiles(Cause cause, Explanation out) {
    if (cause instanceof FileRules.SmallFiles small) {
      FileUse use = measured(small.use(), out);
      String sizes =
          count(use.files(), "file")
              + " of "
              + Words.bytes((double) use.bytes() / use.files())
              + " on average";
      if (use.isWrite()) {
        out.say("The write made %s; files of 128 to 512 MB are the fastest to read.", sizes);
        out.measure("folders", use.folders());
      } else {
        out.say(
            "%s opens %s; each costs a listing, an open and a seek.", use.operator().name(), sizes);
      }
      if (use.folders() > 0) {
        out.say(
            "%s spreads them over %s.", Sentences.partitionBy(use), count(use.folders(), "folder"));
      }
    } else if (cause instanceof FileRules.RowFormat rows) {
      out.say(
          "The query parses %s, as %s has no way to skip columns or rows.",
          costOf(measured(rows.use(), out)), rows.format());
    } else if (cause instanceof FileRules.NotPushed filter) {
      out.say(
          "The filter %s keeps %s of %s, but it was not pushed down, so the scan reads all %s.",
          String.join(" AND ", Term.display(filter.filters())),
          Words.number((double) filter.kept()),
          count(filter.read(), "row"),
          costOf(measured(filter.use(), out)));
      out.measure("rowsRead", filter.read()).measure("rowsKept", filter.kept());
    } else {
      ofData(cause, out);
    }
  }

  private static void ofData(Cause cause, Explanation out) {
    if (cause instanceof DataRules.CostlyJoin costly) {
      Join join = costly.join();
      String rows = out.compare(costly.rows());
      if (join.isNonEqui()) {
        out.say(
            "It handles %s, and its %s has to test each pair of rows for %s.",
            rows, join.operator().name(), requireNonNull(join.node().condition()).display());
      } else {
        out.say(
            "Its %s outputs %s, because %s of the join.",
            join.operator().name(),
            rows,
            join.node().keys().isEmpty()
                ? "each row meets all of the other side"
                : "a key is repeated on both sides");
      }
    } else if (cause instanceof DataRules.Explode explode) {
      out.say(
          "Its explode outputs %s, because some rows hold long arrays.",
          out.compare(explode.output()));
    } else if (cause instanceof DataRules.LargerShuffleInput larger) {
      out.say(
          "It reads %s from the %s.",
          out.compare(larger.input()),
          larger.hot().isDeltasRepartition()
              ? "repartition that Delta's MERGE makes before it writes"
              : "shuffle");
    } else if (cause instanceof Collision equal) {
      out.say(
          "Each task's rows are a multiple of %s, as when %s hash unevenly to %s. This task then has %d of them, so no key need be hot.",
          Words.number((double) equal.rowsEach()),
          count(equal.groups(), "equal group"),
          count(equal.input().shuffle().partitions(), "partition"),
          equal.most());
    } else if (cause instanceof DataRules.HotBucket bucket) {
      out.say(
          "It reads %s from one bucket. %s reads each bucket in one task. There is no shuffle that AQE could split, and smaller files or splits change nothing.",
          out.compare(bucket.input()), bucket.operator().name());
    } else if (cause instanceof DataRules.LargerInput larger) {
      String file = larger.source().file();
      out.say(
          "It reads %s %s.",
          out.compare(larger.input()),
          file.isEmpty() ? pieceOf(larger.source()) : "of input, most of it from " + file);
    } else {
      throw new IllegalStateException("No words for " + cause.getClass());
    }
    out.say(DATA_NOT_MACHINES);
    if (cause instanceof DataRules.LargerInput larger && larger.ofRowGroups()) {
      out.say(ROW_GROUPS);
    }
  }

  private static String pieceOf(TaskSource source) {
    return switch (source.sort()) {
      case CACHE -> "from one partition of cached rows";
      case KAFKA -> "from one partition of the Kafka topic";
      case JDBC -> "from one partition of the JDBC read";
      case OTHER ->
          source.stage().context().streaming() ? "from one partition of the stream" : "of input";
      case FILES, DELTA, ICEBERG -> "of input";
    };
  }

  private static FileUse measured(FileUse use, Explanation out) {
    out.measure("files", use.files()).measure("bytes", use.bytes());
    return use;
  }

  private static String costOf(FileUse scan) {
    return bytes(scan.bytes()) + " in a stage of " + millis(scan.taskMillis()) + " of task time";
  }
}
