package io.skewscope.core.advise;

import static java.util.stream.Collectors.joining;

import io.skewscope.core.plan.PlanText;
import io.skewscope.core.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns expressions from a plan back into SQL, where that can be done without guessing. */
final class Sql {
  private static final Pattern COLUMN = Pattern.compile("(?!NOT |[-+~])([^#()]+)#\\d+L?");
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final String KEYWORD =
      "(?:AND|OR|NOT|IN|CASE|WHEN|THEN|ELSE|END|null|true|false)\\b"
          + "|as (?:(?:tiny|small|big)?int|float|double|string|date|timestamp|decimal\\(\\d+,\\d+\\))";
  private static final String FUNCTION =
      "(?:cast|coalesce|isnull|isnotnull|lower|upper|abs|concat|substring|pmod|year|month|least"
          + "|greatest|date_add|date_sub|datediff|length)\\(";

  /**
   * Plans print strings and dates without quotes, so any other bare word, a missing operand or
   * digits that are no plain number may be a literal that cannot be restored.
   */
  private static final Pattern SAFE =
      Pattern.compile(
          "(?:@|"
              + KEYWORD
              + "|"
              + FUNCTION
              + "|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?![\\w.:-])"
              + "| (?:[-+*/%=<>]|<=>?|>=) (?![),])|[()]|,(?! ?[),])| )++");

  /** The optimizer leaves no keyword where a value belongs, so this is a string such as 'OR'. */
  private static final Pattern KEYWORD_AS_VALUE =
      Pattern.compile(
          "(?:[=<>] |[(,] ?|THEN |ELSE )(?:AND|OR|IN|WHEN|THEN|ELSE|END)\\b"
              + "|[=<>] (?:NOT\\)|CASE\\)|null|true|false)|\\((?:null|true|false) [=<>]");

  /** A number or truth value that is compared or chosen, where a string could stand as well. */
  private static final Pattern UNTYPED_VALUE =
      Pattern.compile(
          "(?:[=<>] |IN \\(|THEN |ELSE )(?:-?\\d|true|false)|\\(-?[\\d.]+ [=<>]"
              + "|(?:coalesce|least|greatest)\\((?:.*, )?(?:-?\\d|true|false|null)");

  /** A plan marks only BIGINT columns, so any other may hold strings. */
  private static final Pattern MAYBE_TEXT =
      Pattern.compile("#\\d++(?!L)|as string|(?:lower|upper|concat|substring)\\(");

  private Sql() {}

  /** The expression with each column behind the prefix that {@code prefixOf} gives it, or null. */
  static @Nullable String of(String expression, UnaryOperator<String> prefixOf) {
    Matcher column = COLUMN.matcher(expression);
    if (column.matches()) {
      return prefixOf.apply(expression) + name(column.group(1));
    }
    String skeleton = PlanText.ATTRIBUTE.matcher(expression).replaceAll("@");
    if (expression.contains("@")
        || skeleton.length() > 2000
        || !SAFE.matcher(skeleton).matches()
        || KEYWORD_AS_VALUE.matcher(skeleton).find()
        || PlanText.conjuncts(expression).stream().anyMatch(Sql::mayHideString)) {
      return null;
    }
    return PlanText.ATTRIBUTE
        .matcher(expression)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(prefixOf.apply(found.group()) + name(found.group(1))));
  }

  /** {@code zip > '10001'} prints as {@code zip > 10001}, which would select other rows. */
  private static boolean mayHideString(String term) {
    return UNTYPED_VALUE.matcher(term).find() && MAYBE_TEXT.matcher(term).find();
  }

  static @Nullable String of(String expression) {
    return of(expression, column -> "");
  }

  /** All of them, or null if any cannot be restored. */
  static @Nullable List<String> ofAll(List<String> expressions, String prefix) {
    List<String> all =
        expressions.stream().map(e -> of(e, column -> prefix)).filter(Objects::nonNull).toList();
    return all.size() == expressions.size() ? all : null;
  }

  static boolean isColumn(String expression) {
    return COLUMN.matcher(expression).matches();
  }

  private static String name(String column) {
    return IDENTIFIER.matcher(column).matches() ? column : "`" + column.replace("`", "``") + "`";
  }

  /** A Python string literal. */
  static String python(String text) {
    return '"' + Words.oneLine(text).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** Python arguments: one string literal for each text. */
  static String python(List<String> texts) {
    return texts.stream().map(Sql::python).collect(joining(", "));
  }
}
