package io.skewscope.core.advise;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.explain.HotSpot;
import io.skewscope.core.plan.Aggregate;
import io.skewscope.core.plan.Exchange;
import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.PlanText;
import io.skewscope.core.report.Fix;
import io.skewscope.core.report.HotKey;
import io.skewscope.core.report.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to do about a hot partition, by the operator that it feeds. */
public final class SkewAdvice {
  private SkewAdvice() {}

  /**
   * The best fix first; never none.
   *
   * @param smallestBytes the smallest of the partitions that need splitting
   * @param earlier the split of a hot task that wrote this shuffle
   */
  public static List<Fix> of(
      HotSpot spot,
      List<Reason> blockers,
      long smallestBytes,
      @Nullable HotKey hotKey,
      @Nullable PossibleSplit earlier) {
    Join join = spot.join();
    Exchange exchange = spot.exchange();
    if (blockers.contains(Reason.SINGLE_PARTITION)) {
      return List.of(
          Fix.manual(
              spot.feeds(OperatorKind.WINDOW)
                  ? "Give the window a PARTITION BY. To number all rows, sort and use zipWithIndex; for a grand total, aggregate and cross join."
                  : "Spread the work over more than one partition: drop the repartition(1), the large LIMIT or the aggregate without GROUP BY that collects every row."));
    } else if (join != null) {
      return JoinAdvice.of(spot, join, blockers, smallestBytes, hotKey, earlier);
    } else if (exchange != null
        && spot.user() == null
        && exchange.origin() != Exchange.Origin.REQUIRED) {
      return List.of(rebalance(spot, exchange, blockers, smallestBytes));
    }
    return List.of(forOneInput(spot, SaltedJoin.salts(spot)));
  }

  /** For a key that is hot in anything but a join or a repartition. */
  static Fix forOneInput(HotSpot spot, int salts) {
    Operator user = spot.user();
    String keys =
        spot.keys().isEmpty() ? "the key" : String.join(", ", PlanText.display(spot.keys()));
    if (user == null) {
      return Fix.manual(
          spot.branch().branch().readsRddShuffle()
              ? "Combine on the map side, with reduceByKey or aggregateByKey in place of groupByKey. For a join, broadcast the small side, or move it to DataFrames, where AQE can split it."
              : "Find the heaviest keys of this shuffle, then filter them out or handle them apart.");
    }
    return switch (user.kind()) {
      case AGGREGATE -> aggregate(Aggregate.of(user), keys, salts);
      case SORT -> tieBreak(requireNonNull(spot.exchange()), keys);
      case WINDOW ->
          Fix.manual(
              "Filter the hot value of %1$s out before the window, or add a finer column to PARTITION BY %1$s. A total over the whole partition can be a GROUP BY joined back instead."
                  .formatted(keys));
      default ->
          Fix.manual(
              "Filter the hot value of %s out, or group by a finer key: %s takes each key's rows in one task."
                  .formatted(keys, user.name()));
    };
  }

  private static Fix aggregate(Aggregate aggregate, String keys, int salts) {
    Fix twoPhases = TwoPhaseAggregate.of(aggregate, salts);
    if (twoPhases != null) {
      return twoPhases;
    }
    List<String> growing =
        aggregate.calls().stream()
            .filter(call -> !call.shrinks())
            .map(Aggregate.Call::function)
            .distinct()
            .toList();
    if (growing.isEmpty()) {
      return Fix.manual(
          "Let the aggregation do its own shuffle, by removing the repartition on %s before it: the map side then shrinks each key to one row."
              .formatted(keys));
    }
    return Fix.manual(
        "Filter the hot value of %s out, or group by a finer key%s. A salt would only move the skew, since %s must bring all of a key's values to one task in the end."
            .formatted(
                keys,
                growing.contains("percentile") || growing.contains("median")
                    ? ", or use percentile_approx"
                    : "",
                String.join(" and ", growing)));
  }

  private static Fix tieBreak(Exchange exchange, String keys) {
    String summary =
        "Sort by a hash of the row after %s, so that equal values can span several tasks. The order by %s stays."
            .formatted(keys, keys);
    List<String> columns = Sql.ofAll(exchange.keyColumns(), "");
    if (columns == null) {
      return Fix.manual(summary);
    }
    List<String> sql = new ArrayList<>();
    List<String> python = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String direction = exchange.keys().get(i).substring(exchange.keyColumns().get(i).length());
      sql.add(columns.get(i) + direction);
      python.add(
          "F.expr(%s).%s()"
              .formatted(
                  Sql.python(columns.get(i)),
                  direction.isEmpty()
                      ? "asc"
                      : direction.strip().toLowerCase(Locale.ROOT).replace(' ', '_')));
    }
    Snippet salted = SaltedJoin.adding("xxhash64(*) AS " + SaltedJoin.SALT, "input");
    return new Snippet(
            "SELECT * FROM (%s)\nORDER BY %s, %s"
                .formatted(salted.sql(), String.join(", ", sql), SaltedJoin.SALT),
            "result = %s.orderBy(%s, \"%3$s\").drop(\"%3$s\")"
                .formatted(salted.python(), String.join(", ", python), SaltedJoin.SALT))
        .toFix(Fix.Technique.TIE_BREAK, summary + " In the code, input is what the sort reads.");
  }

  private static Fix rebalance(
      HotSpot spot, Exchange exchange, List<Reason> blockers, long smallestBytes) {
    SplitSettings split = SplitSettings.ofRebalance(spot, blockers, smallestBytes);
    if (spot.isRebalance() && SplitSettings.cure(blockers)) {
      return split.toFix(spot, "");
    }
    List<String> columns = Sql.ofAll(exchange.keyColumns(), "");
    if (spot.isRebalance()
        || columns == null
        || !exchange.keyColumns().stream().allMatch(Sql::isColumn)
        || spot.stage().context().streaming()
        || spot.largestBlock() > spot.partitionBytes() / 2) {
      return Fix.manual(
          "Repartition without a key, or by a finer one: AQE cannot split this shuffle.");
    }
    return rebalanced(columns)
        .asResult()
        .toFix(
            Fix.Technique.REBALANCE,
            "Use REBALANCE in place of the repartition, unless later code needs each key in one task: AQE then splits the hot partition into about %d. In the code, input is what the repartition reads."
                .formatted(split.pieces()),
            split.values());
  }

  static Snippet rebalanced(List<String> columns) {
    return new Snippet(
        "SELECT /*+ REBALANCE%s */ * FROM input"
            .formatted(columns.isEmpty() ? "" : "(" + String.join(", ", columns) + ")"),
        "input.hint(%s)"
            .formatted(
                Sql.python(Stream.concat(Stream.of("rebalance"), columns.stream()).toList())));
  }

  /** SQL that lists the heaviest keys of the hot input; null where the keys are not known. */
  public static @Nullable String keyQuery(HotSpot spot) {
    List<String> keys = Sql.ofAll(spot.keys(), "");
    return keys == null || keys.isEmpty()
        ? null
        : "SELECT %1$s, count(*) AS row_count FROM %2$s GROUP BY %1$s ORDER BY row_count DESC LIMIT 10"
            .formatted(
                String.join(", ", keys),
                spot.join() == null ? "input" : JoinCode.input(spot.side()));
  }
}
