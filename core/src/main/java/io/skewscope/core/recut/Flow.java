package io.skewscope.core.recut;

import io.skewscope.core.event.Obstacle;
import io.skewscope.core.plan.JoinType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators that one task runs, with only what decides whether its input may be cut. */
public sealed interface Flow {
  default List<Flow> inputs() {
    return List.of();
  }

  /** Why it may not run twice over the same rows; null if it may. */
  @Nullable Obstacle againstCopies();

  /** Itself and all that feeds it, left before right. */
  default Stream<Flow> all() {
    return Stream.concat(Stream.of(this), inputs().stream().flatMap(Flow::all));
  }

  /** In the order of a task's slices. */
  default List<Read> reads() {
    return all().filter(Read.class::isInstance).map(Read.class::cast).toList();
  }

  /**
   * The read of a shuffle.
   *
   * @param id tells it from the stage's other reads, also of the same shuffle
   * @param askedFor whether the job repartitions by this key itself
   * @param againstRewriting why a map task that runs again may write other rows; costly to ask
   */
  record Read(
      int id, Shuffle shuffle, boolean askedFor, Supplier<@Nullable Obstacle> againstRewriting)
      implements Flow {
    @Override
    public @Nullable Obstacle againstCopies() {
      return againstRewriting.get();
    }
  }

  /**
   * An operator with one shuffled input.
   *
   * @param needsWholeKeys whether all rows of a key must come to it in one task
   * @param runsUsersCode as a UDF does, which can make few bytes cost much
   */
  record Step(
      String name,
      boolean needsWholeKeys,
      boolean runsUsersCode,
      @Nullable Obstacle againstCopies,
      Flow input)
      implements Flow {
    @Override
    public List<Flow> inputs() {
      return List.of(input);
    }
  }

  /** A join of two shuffled inputs. */
  record Join(String name, JoinType type, @Nullable Obstacle againstCopies, Flow left, Flow right)
      implements Flow {
    @Override
    public List<Flow> inputs() {
      return List.of(left, right);
    }
  }

  /** Anything that is not proven to give the same rows however its input is divided. */
  record Unproven(Obstacle againstCopies, List<Flow> inputs) implements Flow {}
}
