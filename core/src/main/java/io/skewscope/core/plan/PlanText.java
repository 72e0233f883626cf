package io.skewscope.core.plan;

import io.skewscope.core.event.PlanNode;
import io.skewscope.core.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes apart the one-line form that Spark gives a plan node. */
public final class PlanText {
  /** A column with its expression id, such as {@code customer_id#12L}. */
  public static final Pattern ATTRIBUTE =
      Pattern.compile("(?<![\\p{L}\\d_])([\\p{L}_][\\p{L}\\d_]*+)#\\d++L?");

  private static final Pattern EXPRESSION_ID = Pattern.compile("#\\d+L?");
  private static final Pattern FLOAT_NORMALISING =
      Pattern.compile("knownfloatingpointnormalized\\(normalizenanandzero\\((.*)\\)\\)");

  private PlanText() {}

  /** Splits at each separator that no bracket encloses. */
  private static List<String> split(String text, String separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      depth += depthChange(text.charAt(i));
      if (depth == 0 && i >= start && text.startsWith(separator, i)) {
        parts.add(text.substring(start, i).strip());
        start = i + separator.length();
      }
    }
    if (!text.isBlank()) {
      parts.add(text.substring(start).strip());
    }
    return parts;
  }

  /** What follows the node's name, split at its commas. */
  public static List<String> arguments(PlanNode node) {
    int space = node.text().indexOf(' ');
    return space < 0 ? List.of() : split(node.text().substring(space + 1), ",");
  }

  /** The items inside the brackets that {@code opening}, such as {@code keys=[}, ends with. */
  public static List<String> listAfter(String text, String opening) {
    int at = text.indexOf(opening);
    if (at < 0) {
      return List.of();
    }
    int start = at + opening.length();
    return split(text.substring(start, closing(text, start)), ",");
  }

  /** The expression without brackets that enclose all of it. */
  private static String unwrap(String expression) {
    return expression.startsWith("(") && closing(expression, 1) == expression.length() - 1
        ? expression.substring(1, expression.length() - 1)
        : expression;
  }

  /** The terms of {@code a AND b AND c}. */
  public static List<String> conjuncts(String condition) {
    List<String> terms = new ArrayList<>();
    Deque<String> pending = new ArrayDeque<>(List.of(condition));
    while (!pending.isEmpty()) {
      String term = pending.pop();
      List<String> parts = split(unwrap(term), " AND ");
      if (parts.size() <= 1) {
        terms.add(term);
      } else {
        for (int i = parts.size() - 1; i >= 0; i--) {
          pending.push(parts.get(i));
        }
      }
    }
    return terms;
  }

  /** A key as the user wrote it, without what the optimizer put round it. */
  static String plainKey(String key) {
    Matcher normalised = FLOAT_NORMALISING.matcher(key);
    return normalised.matches() ? normalised.group(1) : key;
  }

  /** An expression for people to read: without expression ids. */
  public static String display(String expression) {
    return Words.shorten(EXPRESSION_ID.matcher(expression).replaceAll(""), 200);
  }

  public static List<String> display(List<String> expressions) {
    return expressions.stream().map(PlanText::display).toList();
  }

  private static int closing(String text, int from) {
    int depth = 1;
    for (int i = from; i < text.length(); i++) {
      depth += depthChange(text.charAt(i));
      if (depth == 0) {
        return i;
      }
    }
    return text.length();
  }

  private static int depthChange(char c) {
    return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
  }
}
