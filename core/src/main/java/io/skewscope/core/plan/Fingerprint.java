package io.skewscope.core.plan;

import io.skewscope.core.event.RddNode;
import io.skewscope.core.text.Words;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Tells the same work from different work, whatever its ids, dates and literals. */
public final class Fingerprint {
  private static final Pattern IDS_AND_NUMBERS =
      Pattern.compile(
          "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|\\b(?=[a-f]{0,63}\\d)[0-9a-f]{8,64}\\b|\\d+");

  private Fingerprint() {}

  /** For a stage of a query. Blind to whether AQE split or coalesced it. */
  public static String of(String description, List<Operator> operators) {
    Set<String> parts = new TreeSet<>();
    for (Operator operator : operators) {
      switch (operator.kind()) {
        case PROJECT, FILTER, SORT -> {}
        case EXCHANGE, BROADCAST -> operator.sources().forEach(s -> parts.add("from " + shape(s)));
        default -> parts.add(shape(operator));
      }
    }
    return Words.digest(withoutNumbers(description) + parts);
  }

  /** For a stage without a plan. Its call site keeps the line number, which tells stages apart. */
  public static String of(String description, String callSite, List<RddNode> rdds) {
    Set<String> scopes = new TreeSet<>();
    rdds.forEach(rdd -> scopes.add(withoutNumbers(rdd.scope())));
    return Words.digest(withoutNumbers(description) + callSite + scopes);
  }

  private static String shape(Operator operator) {
    Set<String> columns = new TreeSet<>();
    PlanText.ATTRIBUTE
        .matcher(operator.node().text())
        .results()
        .forEach(attribute -> columns.add(attribute.group(1)));
    return withoutNumbers(operator.name()) + columns;
  }

  private static String withoutNumbers(String text) {
    return IDS_AND_NUMBERS.matcher(text).replaceAll("#");
  }
}
