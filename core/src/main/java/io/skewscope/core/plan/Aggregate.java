package io.skewscope.core.plan;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An aggregation in a plan. */
public record Aggregate(Operator operator, List<String> keys, List<Call> calls) {
  private static final Pattern CALL = Pattern.compile("(partial_|merge_|finalmerge_)?(\\w+)\\(.*");

  /** Functions whose state stays small however many rows go in. */
  private static final Set<String> SHRINKING =
      Set.of(
          "count",
          "sum",
          "min",
          "max",
          "avg",
          "first",
          "last",
          "any_value",
          "min_by",
          "max_by",
          "stddev",
          "stddev_samp",
          "stddev_pop",
          "variance",
          "var_samp",
          "var_pop",
          "corr",
          "approx_count_distinct",
          "percentile_approx",
          "approx_percentile",
          "bit_and",
          "bit_or",
          "bit_xor");

  /**
   * One aggregate function.
   *
   * @param filtered whether it has a FILTER clause
   */
  public record Call(
      String function, String argument, boolean distinct, boolean filtered, boolean partial) {
    public boolean shrinks() {
      return SHRINKING.contains(function);
    }
  }

  public static Aggregate of(Operator operator) {
    String text = operator.node().text();
    List<String> keys = PlanText.listAfter(text, text.contains("(key=[") ? "(key=[" : "keys=[");
    return new Aggregate(
        operator,
        keys.stream().map(key -> Exchange.resolved(PlanText.plainKey(key), operator)).toList(),
        PlanText.listAfter(text, "functions=[").stream().map(Aggregate::call).toList());
  }

  private static Call call(String text) {
    Matcher call = CALL.matcher(text);
    if (!call.matches()) {
      return new Call(text, "", false, false, false);
    }
    List<String> arguments = PlanText.listAfter(text, "(");
    // The collecting functions print their buffer offsets after the one argument.
    String argument =
        String.join(
            ", ",
            call.group(2).startsWith("collect_") && !arguments.isEmpty()
                ? arguments.subList(0, 1)
                : arguments);
    boolean distinct = argument.startsWith("distinct ");
    return new Call(
        call.group(2),
        distinct ? argument.substring("distinct ".length()) : argument,
        distinct,
        text.contains(" FILTER ("),
        "partial_".equals(call.group(1)));
  }

  /** Whether it needs all rows of a key in one task, as opposed to combining on the map side. */
  boolean gathersKeys() {
    boolean readsAggregateOrShuffle =
        operator.children().stream()
            .anyMatch(c -> c.kind() == OperatorKind.AGGREGATE || c.kind() == OperatorKind.EXCHANGE);
    if (!calls.isEmpty()) {
      return calls.stream().noneMatch(Call::partial);
    }
    // DISTINCT has no function to tell its phases apart; its first phase feeds the second.
    Operator parent = operator.parent();
    return readsAggregateOrShuffle
        || parent == null
        || (parent.kind() != OperatorKind.EXCHANGE && parent.kind() != OperatorKind.AGGREGATE);
  }

  /** Whether combining on the map side leaves one small row for each key. */
  public boolean shrinks() {
    return calls.stream().allMatch(Call::shrinks);
  }
}
