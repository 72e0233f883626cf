package io.skewscope.core.recut;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.core.config.Thresholds;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Obstacle.Kind;
import io.skewscope.core.plan.JoinType;
import io.skewscope.core.recut.Recutter.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecutterTest {
  private static final long MIB = 1 << 20;
  private static final Thresholds FACTORY = new Thresholds(64 * MIB, 2.5, 0, 0, 0);

  /** By partition, then by map task. */
  private static Flow.Read read(int id, long[][] blocks) {
    long[] bytes = Arrays.stream(blocks).mapToLong(row -> Arrays.stream(row).sum()).toArray();
    return new Flow.Read(id, new Shuffle(bytes, partition -> blocks[partition]), false, () -> null);
  }

  /** 40 partitions of 2 MiB, but for the fourth. */
  private static Flow.Read withHot(int id, long hotMib, int maps) {
    long[][] blocks = new long[40][maps];
    for (int partition = 0; partition < 40; partition++) {
      Arrays.fill(blocks[partition], (partition == 3 ? hotMib : 2) * MIB / maps);
    }
    return read(id, blocks);
  }

  private static Flow join(JoinType type, Flow left, Flow right) {
    return new Flow.Join("SortMergeJoin", type, null, left, right);
  }

  private static Flow aggregate(Flow input, Obstacle againstCopies) {
    return new Flow.Step("HashAggregate", true, false, againstCopies, input);
  }

  /** Tasks that each merge this many partitions. */
  private static List<Task> merging(Flow flow, int each) {
    List<Task> tasks = new ArrayList<>();
    int partitions = flow.reads().get(0).shuffle().partitionBytes().length;
    for (int first = 0; first < partitions; first += each) {
      int from = first;
      int to = Math.min(partitions, first + each);
      tasks.add(
          new Task(
              from,
              to,
              flow.reads().stream()
                  .map(read -> Arrays.stream(read.shuffle().partitionBytes(), from, to).sum())
                  .map(Task.Slice::ofAllMaps)
                  .toList()));
    }
    return tasks;
  }

  private static Reading decide(Flow flow, int slots) {
    return Recutter.decide(flow, merging(flow, 1), slots, FACTORY);
  }

  @Test
  void aHotSideIsSplitBesideAnAggregatedOneInMorePiecesForMoreSlots() {
    Flow flow = join(JoinType.INNER, withHot(0, 800, 200), aggregate(withHot(1, 2, 4), null));
    Reading onEight = decide(flow, 8);

    assertThat(onEight.left()).isNull();
    assertThat(onEight.largest().formerTask()).isEqualTo(3);
    assertThat(onEight.largest().bytes()).isEqualTo(802 * MIB);
    assertThat(onEight.largest().rereadBytes())
        .isEqualTo((onEight.largest().tasks() - 1) * 2L * MIB);
    assertThat(onEight.largest().tasks()).isBetween(16, decide(flow, 200).largest().tasks() - 1);
  }

  @Test
  void nothingIsSaidOfAPartitionUnderTheThresholdOrTheFactor() {
    assertThat(decide(join(JoinType.INNER, withHot(0, 60, 20), withHot(1, 2, 4)), 8)).isNull();
    long[][] large = new long[40][20];
    Arrays.stream(large).forEach(row -> Arrays.fill(row, 10 * MIB));
    Arrays.fill(large[3], 20 * MIB);
    assertThat(decide(join(JoinType.INNER, read(0, large), withHot(1, 2, 4)), 80)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "INNER, true, true",
    "CROSS, true, true",
    "LEFT_OUTER, true, false",
    "LEFT_SEMI, true, false",
    "LEFT_ANTI, true, false",
    "RIGHT_OUTER, false, true",
    "FULL_OUTER, false, false",
    "INTERNAL, false, false"
  })
  void aSideWhoseUnmatchedRowsMatterIsNeverCopied(JoinType type, boolean left, boolean right) {
    Obstacle kept = Kind.KEEPS_UNMATCHED_ROWS.at("SortMergeJoin");
    assertThat(decide(join(type, withHot(0, 800, 50), withHot(1, 2, 4)), 8).left())
        .isEqualTo(left ? null : kept);
    assertThat(decide(join(type, withHot(0, 2, 4), withHot(1, 800, 50)), 8).left())
        .isEqualTo(right ? null : kept);
  }

  @Test
  void itSaysWhatIsInTheWay() {
    Flow hot = withHot(0, 800, 50);
    Flow cold = withHot(1, 2, 4);
    Obstacle first = Kind.COPIES_MAY_DIFFER.at("HashAggregate");
    Flow plain = join(JoinType.INNER, hot, cold);

    assertThat(
            List.of(
                decide(join(JoinType.INNER, hot, aggregate(cold, first)), 8),
                decide(aggregate(plain, null), 8),
                decide(join(JoinType.INNER, withHot(0, 800, 1), cold), 8),
                decide(plain, 1),
                decide(join(JoinType.LEFT_OUTER, hot, withHot(1, 790, 50)), 2)))
        .allSatisfy(reading -> assertThat(reading.largest()).isNull())
        .extracting(reading -> reading.left().kind())
        .containsExactly(
            Kind.COPIES_MAY_DIFFER,
            Kind.NEEDS_WHOLE_KEYS,
            Kind.ONE_MAP_OUTPUT,
            Kind.NO_GAIN,
            Kind.NO_GAIN);
  }

  @Test
  void twoPiecesOnManySlotsAreAGainButNoCure() {
    Reading reading = decide(join(JoinType.INNER, withHot(0, 800, 2), withHot(1, 2, 4)), 8);

    assertThat(reading.largest().tasks()).isEqualTo(2);
    assertThat(reading.left().kind()).isEqualTo(Kind.ONE_MAP_OUTPUT);
  }

  @Test
  void aSmallMergedRangeIsCutOnlyBeforeTheJobsOwnCode() {
    for (boolean udf : List.of(false, true)) {
      Flow flow = new Flow.Step("FlatMapGroupsInPandas", true, udf, null, withHot(0, 2, 4));
      Reading reading = Recutter.decide(flow, merging(flow, 20), 8, FACTORY);
      if (udf) {
        assertThat(reading.left()).isNull();
        assertThat(reading.tasks()).hasSizeGreaterThanOrEqualTo(8);
        assertThat(Task.shareAPartition(reading.tasks())).isFalse();
      } else {
        assertThat(reading).isNull();
      }
    }
  }

  /** So each pair of rows meets once, also when the answer is cut again, as AQE's splits are. */
  @Property(seed = "27", tries = 400)
  void eachPairOfBlocksMeetsInExactlyOneTask(@ForAll long seed) {
    Random random = new Random(seed);
    int partitions = 1 + random.nextInt(12);
    int[] maps = {1 + random.nextInt(9), 1 + random.nextInt(9)};
    List<Flow> sides = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      long[][] blocks = new long[partitions][maps[side]];
      for (long[] row : blocks) {
        long most = random.nextInt(4) == 0 ? 200 * MIB : MIB;
        Arrays.setAll(row, map -> random.nextInt(4) == 0 ? 0 : random.nextLong(most));
      }
      sides.add(read(side, blocks));
    }
    Flow flow = join(JoinType.INNER, sides.get(0), sides.get(1));
    List<Task> tasks = merging(flow, 1 + random.nextInt(partitions));
    for (int slots : List.of(2 + random.nextInt(4), 50)) {
      Reading reading = Recutter.decide(flow, tasks, slots, FACTORY);
      tasks = reading == null ? tasks : reading.tasks();
    }

    int[] met = new int[partitions * maps[0] * maps[1]];
    for (Task task : tasks) {
      Task.Slice left = task.slices().get(0);
      Task.Slice right = task.slices().get(1);
      assertThat(task.partitions() == 1 || (left.hasAllMaps() && right.hasAllMaps())).isTrue();
      for (int partition = task.firstPartition(); partition < task.endPartition(); partition++) {
        for (int a = left.firstMap(); a < Math.min(maps[0], left.endMap()); a++) {
          for (int b = right.firstMap(); b < Math.min(maps[1], right.endMap()); b++) {
            met[(partition * maps[0] + a) * maps[1] + b]++;
          }
        }
      }
    }
    assertThat(IntStream.of(met)).containsOnly(1);
  }
}
