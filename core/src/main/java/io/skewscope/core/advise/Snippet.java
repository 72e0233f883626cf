package io.skewscope.core.advise;

import io.skewscope.core.report.Fix;
import java.util.List;
import java.util.Map;

/**
 * The code of a fix. It reads {@code input}, or {@code left_input} and {@code right_input}, which
 * stand for what the user's operator reads; helper columns begin with {@code skew_}.
 *
 * @param python an expression or, for a fix, statements that end with the DataFrame {@code result}
 */
record Snippet(String sql, String python) {

  Fix toFix(Fix.Technique technique, String summary) {
    return toFix(technique, summary, Map.of());
  }

  /** An expression as the last statement. */
  Snippet asResult() {
    return new Snippet(sql, "result = " + python);
  }

  /** The fix, with the settings that its code needs set first. */
  Fix toFix(Fix.Technique technique, String summary, Map<String, String> needed) {
    String imports = python.contains("F.") ? "from pyspark.sql import functions as F\n\n" : "";
    Snippet settings = ofSettings(needed);
    return new Fix(
        technique,
        summary,
        Map.of(),
        (settings.sql + sql).strip(),
        (imports + settings.python + python).strip());
  }

  static Snippet ofSettings(Map<String, String> settings) {
    StringBuilder sql = new StringBuilder();
    StringBuilder python = new StringBuilder();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith("spark.sql.")) {
            sql.append("SET %s=%s;\n".formatted(key, value));
            python.append("spark.conf.set(%s)\n".formatted(Sql.python(List.of(key, value))));
          } else {
            String note =
                " Executors read this one at start-up: spark-submit --conf %s=%s\n"
                    .formatted(key, value);
            sql.append("--").append(note);
            python.append("#").append(note);
          }
        });
    return new Snippet(sql.toString(), python.toString());
  }
}
