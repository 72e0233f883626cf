package io.skewscope.core.advise;

import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.explain.HotSpot;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.Side;
import io.skewscope.core.report.Fix;
import io.skewscope.core.text.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends a small other side to every task, so that the hot side needs no shuffle. */
final class Broadcast {
  /** As unpacked rows. The driver and each executor hold this a few times over. */
  private static final long MAX_BYTES = 128L << 20;

  private Broadcast() {}

  static @Nullable Fix of(HotSpot spot, Join join) {
    Side other = spot.side().other();
    long bytes = unpackedBytes(spot, join.input(other));
    HotSpot otherSpot = spot.otherSide();
    if (!join.type().canSplit(spot.side())
        || bytes == 0
        || bytes > MAX_BYTES
        || bytes > unpackedBytes(spot, join.input(spot.side()))
        || (otherSpot != null && otherSpot.isHotAlone())) {
      return null;
    }
    JoinCode code = new JoinCode(join);
    return code.replacing(spot.side(), JoinCode.named(JoinCode.input(spot.side())), true)
        .toFix(
            Fix.Technique.BROADCAST,
            "Broadcast the %s side, which is only %s; the hot side then needs no shuffle.%s"
                .formatted(Words.of(other), Words.bytes((double) bytes), code.legend()));
  }

  /** 0 unless the side is one shuffle, with nothing after it that could add rows. */
  private static long unpackedBytes(HotSpot spot, Operator side) {
    Set<OperatorKind> addNoRows =
        EnumSet.of(
            OperatorKind.SORT,
            OperatorKind.PROJECT,
            OperatorKind.FILTER,
            OperatorKind.AGGREGATE,
            OperatorKind.WINDOW);
    List<Operator> rest =
        side.withinStage().stream().filter(op -> !addNoRows.contains(op.kind())).toList();
    return rest.size() == 1 && rest.get(0).kind() == OperatorKind.EXCHANGE
        ? rest.get(0).total(OperatorCounts.DATA_SIZE, spot.stage().totals())
        : 0;
  }
}
