package io.skewscope.core.recut;

import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Obstacle.Kind;
import io.skewscope.core.plan.Side;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which cuts leave a stage's rows as they are. docs/safety.md has the argument. */
final class Safety {
  private Safety() {}

  /** Why tasks must keep the partitions that they have; null if whole ones may be dealt anew. */
  static @Nullable Obstacle againstAnyCut(Flow flow) {
    return flow.all()
        .filter(Flow.Unproven.class::isInstance)
        .map(Flow::againstCopies)
        .findFirst()
        .orElse(null);
  }

  /**
   * Why one partition of the read with this id may not go to several tasks, each with all of that
   * partition of the other inputs; null if it may.
   */
  static @Nullable Obstacle againstSplitting(Flow flow, int input) {
    if (flow instanceof Flow.Read read) {
      return isJobsOwn(read) ? Kind.JOB_REPARTITIONS.at("") : null;
    } else if (flow instanceof Flow.Step step) {
      Obstacle below = againstSplitting(step.input(), input);
      return below == null && needsWholeKeys(step) ? Kind.NEEDS_WHOLE_KEYS.at(step.name()) : below;
    } else if (flow instanceof Flow.Join join) {
      boolean left = join.left().reads().stream().anyMatch(read -> read.id() == input);
      Obstacle below = againstSplitting(left ? join.left() : join.right(), input);
      if (below != null) {
        return below;
      }
      return keepsUnmatchedCopies(join, left ? Side.LEFT : Side.RIGHT)
          ? Kind.KEEPS_UNMATCHED_ROWS.at(join.name())
          : againstCopying(left ? join.right() : join.left());
    }
    return flow.againstCopies();
  }

  private static boolean isJobsOwn(Flow.Read read) {
    return read.askedFor();
  }

  private static boolean needsWholeKeys(Flow.Step step) {
    return step.needsWholeKeys();
  }

  private static boolean keepsUnmatchedCopies(Flow.Join join, Side split) {
    return !join.type().canSplit(split);
  }

  private static @Nullable Obstacle againstCopying(Flow side) {
    return side.all().map(Flow::againstCopies).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
