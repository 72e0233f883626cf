package io.skewscope.core.advise;

import static java.util.stream.Collectors.joining;

import io.skewscope.core.plan.Join;
import io.skewscope.core.plan.JoinType;
import io.skewscope.core.plan.Side;
import io.skewscope.core.text.Words;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a join again, over other inputs, in SQL and PySpark. */
record JoinCode(Join join) {
  private static final String UNKNOWN_CONDITION = "<your join condition>";

  static String input(Side side) {
    return Words.of(side) + "_input";
  }

  static String alias(Side side) {
    return side == Side.LEFT ? "l" : "r";
  }

  /** One side's keys behind its alias; null if any cannot be written as SQL. */
  @Nullable List<String> keys(Side side) {
    return Sql.ofAll(join.keysOn(side), alias(side) + ".");
  }

  String equality(int key) {
    return join.keys().get(key).nullSafe() ? " <=> " : " = ";
  }

  private String condition() {
    List<String> left = keys(Side.LEFT);
    List<String> right = keys(Side.RIGHT);
    String extra = join.condition();
    String rest = extra == null ? "" : Sql.of(extra, column -> alias(join.sideOf(column)) + ".");
    if (left == null || right == null || rest == null) {
      return UNKNOWN_CONDITION;
    }
    return Stream.concat(
            IntStream.range(0, left.size()).mapToObj(i -> left.get(i) + equality(i) + right.get(i)),
            rest.isEmpty() ? Stream.empty() : Stream.of(rest))
        .collect(joining(" AND "));
  }

  /**
   * The join with {@code mine} on one side and {@code theirs} on the other.
   *
   * @param sameColumn a column of both inputs that must be equal too, or ""
   */
  Snippet between(
      Side side,
      Snippet mine,
      Snippet theirs,
      JoinType type,
      String sameColumn,
      boolean broadcastTheirs) {
    Snippet sent =
        broadcastTheirs
            ? new Snippet(theirs.sql(), "F.broadcast(" + theirs.python() + ")")
            : theirs;
    Snippet left = side == Side.LEFT ? mine : sent;
    Snippet right = side == Side.LEFT ? sent : mine;
    String same = sameColumn.isEmpty() ? "" : "l.%1$s = r.%1$s".formatted(sameColumn);
    String terms =
        Stream.of(same, condition()).filter(term -> !term.isEmpty()).collect(joining(" AND "));
    String on = terms.isEmpty() ? "true" : terms;
    return new Snippet(
        "SELECT %s%s\nFROM %s l\n%s %s r\n  ON %s"
            .formatted(
                broadcastTheirs ? "/*+ BROADCAST(" + alias(side.other()) + ") */ " : "",
                type.returnsOnlyLeft() ? "l.*" : "l.*, r.*",
                left.sql(),
                type.sql(),
                right.sql(),
                on),
        "%s.alias(\"l\").join(\n    %s.alias(\"r\"), F.expr(%s), %s)"
            .formatted(
                left.python(), right.python(), Sql.python(on), Sql.python(type.dataFrameName())));
  }

  /** The whole statement, where one side is replaced and the other stays. */
  Snippet replacing(Side side, Snippet replacement, boolean broadcastOther) {
    return between(side, replacement, named(input(side.other())), join.type(), "", broadcastOther)
        .asResult();
  }

  /** A table, view or DataFrame of this name. */
  static Snippet named(String name) {
    return new Snippet(name, name);
  }

  /** Says what the two inputs stand for. */
  String legend() {
    return " In the code, left_input and right_input are the join's sides%s."
        .formatted(
            sources(Side.LEFT).isEmpty() || sources(Side.RIGHT).isEmpty()
                ? ""
                : " (from " + sources(Side.LEFT) + " and from " + sources(Side.RIGHT) + ")");
  }

  private String sources(Side side) {
    return join.input(side).sources().stream()
        .map(source -> source.name().split(" "))
        .filter(words -> words.length == 3 && words[0].equals("Scan"))
        .map(words -> words[2].replace("spark_catalog.", ""))
        .distinct()
        .limit(3)
        .collect(joining(", "));
  }
}
