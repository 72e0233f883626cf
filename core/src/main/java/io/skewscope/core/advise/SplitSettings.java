package io.skewscope.core.advise;

import static java.util.stream.Collectors.joining;

import io.skewscope.core.explain.HotSpot;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.Reason;
import io.skewscope.core.settings.AqeSettings;
import io.skewscope.core.settings.SparkUnits;
import io.skewscope.core.text.Words;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The AQE settings that would split one partition.
 *
 * @param pieces about how many tasks would then share it
 */
record SplitSettings(Map<String, String> values, long pieces) {
  private static final Set<Reason> CURABLE =
      EnumSet.range(Reason.AQE_DISABLED, Reason.EXTRA_SHUFFLE);

  /** Whether settings remove every one of these obstacles. */
  static boolean cure(Collection<Reason> blockers) {
    return CURABLE.containsAll(blockers);
  }

  static SplitSettings ofRebalance(HotSpot spot, Collection<Reason> blockers, long smallestBytes) {
    return of(spot, blockers, smallestBytes, true, spot.largestBlock());
  }

  /**
   * Changes only what stands in the way, with a margin for tomorrow's sizes.
   *
   * @param smallestBytes the smallest of the hot partitions, all of which must be split
   */
  private static SplitSettings of(
      HotSpot spot,
      Collection<Reason> blockers,
      long smallestBytes,
      boolean rebalance,
      long block) {
    AqeSettings aqe = spot.stage().aqe();
    Map<String, String> values = new LinkedHashMap<>();
    if (!aqe.enabled()) {
      values.put(AqeSettings.ENABLED, "true");
    }
    if (!(rebalance ? aqe.skewRebalance() : aqe.skewJoin())) {
      values.put(rebalance ? AqeSettings.SKEW_REBALANCE : AqeSettings.SKEW_JOIN, "true");
    }
    if (spot.hiddenFromAqe()) {
      values.put(AqeSettings.ACCURATE_BLOCK_FACTOR, "5");
    }
    if (!rebalance && smallestBytes <= aqe.threshold()) {
      values.put(
          AqeSettings.THRESHOLD, SparkUnits.spell(SparkUnits.roundDown(smallestBytes * 3 / 4)));
    }
    double ratio = (double) smallestBytes / spot.medianBytes();
    if (!rebalance && ratio <= aqe.factor()) {
      values.put(AqeSettings.FACTOR, Words.number(Math.max(1.2, ratio * 0.6)).replace(",", ""));
    }
    long wanted = pieceBytes(spot, block);
    long advisory =
        aqe.advisoryBytes() > 2 * wanted || aqe.advisoryBytes() > spot.partitionBytes() / 3
            ? Math.min(aqe.advisoryBytes(), wanted)
            : aqe.advisoryBytes();
    if (advisory < aqe.advisoryBytes()) {
      values.put(AqeSettings.ADVISORY, SparkUnits.spell(advisory));
    }
    if (blockers.contains(Reason.EXTRA_SHUFFLE)) {
      values.put(AqeSettings.FORCE, "true");
      // From 4.3 the added shuffle would carry raw rows, hot key and all, to a merged aggregate.
      if (aqe.combinesAggregates()) {
        values.put(AqeSettings.COMBINE_AGGREGATES, "false");
      }
    }
    long piece = Math.max(Math.max(advisory, spot.medianBytes()), block);
    return new SplitSettings(
        values, Math.max(2, Math.round((double) spot.partitionBytes() / piece)));
  }

  /** Splits a join's partition and, first, any hot task that wrote its largest map output. */
  static SplitSettings after(
      @Nullable PossibleSplit earlier,
      HotSpot spot,
      Collection<Reason> blockers,
      long smallestBytes) {
    if (earlier == null) {
      return of(spot, blockers, smallestBytes, false, spot.largestBlock());
    }
    SplitSettings own = of(spot, blockers, smallestBytes, false, earlier.blockLeftFor(spot));
    Map<String, String> both = new LinkedHashMap<>(earlier.settings());
    own.values.forEach((key, value) -> both.merge(key, value, (a, b) -> lower(key, a, b)));
    return new SplitSettings(both, own.pieces);
  }

  private static String lower(String key, String first, String second) {
    boolean firstIsLower =
        switch (key) {
          case AqeSettings.THRESHOLD, AqeSettings.ADVISORY ->
              SparkUnits.bytes(first) < SparkUnits.bytes(second);
          case AqeSettings.FACTOR -> Double.parseDouble(first) < Double.parseDouble(second);
          default -> true;
        };
    return firstIsLower ? first : second;
  }

  /** Small enough to keep the slots busy, and at least half a map output, which cannot be cut. */
  private static long pieceBytes(HotSpot spot, long block) {
    long even = spot.partitionBytes() / Math.max(4, Math.min(16, 2 * spot.stage().slots()));
    return SparkUnits.roundDown(Math.max(even, block));
  }

  /** Such as "a=1, b=2". */
  String spelled() {
    return values.entrySet().stream()
        .map(e -> e.getKey() + "=" + e.getValue())
        .collect(joining(", "));
  }

  Fix toFix(HotSpot spot, String preface) {
    HotSpot other = spot.otherSide();
    String cost =
        other == null
            ? ""
            : ", which read %s of the other side again"
                .formatted(Words.bytes((double) other.partitionBytes() * (pieces - 1)));
    Snippet code = Snippet.ofSettings(values);
    return new Fix(
        Fix.Technique.SETTINGS,
        preface
            + "Set %s. AQE then splits it into about %d tasks%s."
                .formatted(spelled(), pieces, cost),
        values,
        code.sql().strip(),
        code.python().strip());
  }
}
