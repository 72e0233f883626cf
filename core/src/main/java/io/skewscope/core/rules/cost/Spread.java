package io.skewscope.core.rules.cost;

import io.skewscope.core.rules.remedy.Remedy;
import io.skewscope.core.rules.remedy.Remedy.Tip;
import io.skewscope.core.rules.seen.HotPartition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a cure shares out work that must be done anyway.
 *
 * @param pieces the tasks that each task at fault becomes
 * @param addedMillis the task time that the cure itself adds
 */
public record Spread(long pieces, long addedMillis) {
  /** A setting or a rewrite makes tasks of about this many times the slots. */
  private static final int PIECES_PER_SLOT = 2;

  /** Roughly, to write a row to a shuffle, and to read and sort it. */
  private static final double MILLIS_PER_COPIED_ROW = 0.002;

  private static final Set<Remedy> REMOVE_THE_EXTRA_TIME =
      Set.of(
          Tip.MORE_HEAP,
          Tip.CHECK_NETWORK,
          Tip.REPLACE_MACHINE,
          Tip.TIME_OUT_CALLS,
          Tip.SMALLER_PARTITIONS,
          Tip.MORE_MEMORY,
          Tip.KEEP_EXECUTORS,
          Tip.LARGER_CONTAINERS,
          Tip.CHECK_SHUFFLE_SERVERS,
          Tip.MEND_FAILURE);

  private static final Set<Remedy> MAY_NOT_HELP =
      Set.of(Tip.DUMP_LONE_TASK, Tip.SEE_FIRST_OPERATOR, Tip.SPREAD_AFTER_AGGREGATION);

  /** The task time of one more copy of the join's other side; 0 before its rows are counted. */
  public static double copyMillis(HotPartition hot) {
    HotPartition other = hot.otherSide();

    return other == null
        ? 0
        : MILLIS_PER_COPIED_ROW * other.input().peerRecords() * hot.branch().branch().tasks();
  }

  static boolean isUnknown(Remedy remedy) {
    return remedy instanceof Tip && MAY_NOT_HELP.contains(remedy);
  }

  /**
   * Null where the remedy makes the extra time vanish.
   *
   * @param faultyMillis the time of the tasks at fault
   */
  static @Nullable Spread of(Remedy remedy, @Nullable HotPartition hot, long faultyMillis) {
    if (remedy instanceof Remedy.RangeBuckets buckets
        ? buckets.savesPairs()
        : remedy instanceof Tip && REMOVE_THE_EXTRA_TIME.contains(remedy)) {
      return null;
    } else if (hot == null) {
      // Advice that does not say how is taken to spread it as well as it can be done.
      return new Spread(remedy.pieces() > 0 ? remedy.pieces() : Long.MAX_VALUE, 0);
    }
    long pieces =
        remedy.pieces() > 0
            ? remedy.pieces()
            : Math.max(8, (long) PIECES_PER_SLOT * hot.stage().slots());
    HotPartition other = hot.otherSide();
    double added = 0;
    if (remedy.splitsPartition() && other != null) {
      double bytes = other.input().bytes();
      // Reading and sorting a row is taken to cost what writing it to the shuffle did.
      added =
          (pieces - 1)
              * Math.min(
                  faultyMillis * bytes / Math.max(1, hot.input().bytes() + bytes),
                  other.writerMillis() * bytes / Math.max(1, other.totalBytes()));
    } else if (remedy instanceof Remedy.Salt salt && other != null) {
      pieces = Math.min(pieces, salt.salts());
      // To find the salts in use, the skewed side is read again, and any condition is tested.
      long finding =
          hot.writerMillis() + (salt.join().node().condition() == null ? 0 : faultyMillis);
      added = salt.inUseOnly() ? finding : (salt.salts() - 1) * copyMillis(hot);
    } else if (remedy instanceof Remedy.WindowBuckets) {
      // It makes its input twice more, and has two more stages that sort all the rows.
      added = 4.0 * hot.writerMillis();
    } else if (remedy instanceof Remedy.TwoPhase) {
      added = hot.writerMillis();
    }
    return new Spread(pieces, Math.round(added + AddedTasks.millis(remedy, hot)));
  }
}
