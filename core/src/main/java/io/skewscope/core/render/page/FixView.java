package io.skewscope.core.render.page;

import io.skewscope.core.report.Fix;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A fix, in each form that can be pasted somewhere, or only in those for a Python notebook. */
record FixView(Fix fix, boolean inPython) {
  /** Text to copy. Of one fix's forms only the first is unfolded. */
  record Code(String language, String text, boolean unfolded) {}

  String summary() {
    return Words.oneLine(fix.summary());
  }

  String whyNoCode() {
    return Words.oneLine(Objects.requireNonNullElse(fix.whyNoCode(), ""));
  }

  List<Code> forms() {
    List<Code> forms = new ArrayList<>();
    if (inPython) {
      add(forms, "PySpark", fix.pyspark());
      add(forms, "SQL", fix.sql());
      return forms;
    }
    add(forms, "spark-submit", String.join(" \\\n", fix.confOptions()));
    add(forms, "SQL", fix.sql());
    add(forms, "PySpark", fix.pyspark());
    add(forms, "Scala", fix.scala());
    return forms;
  }

  private static void add(List<Code> forms, String language, @Nullable String text) {
    if (text != null && !text.isBlank()) {
      forms.add(new Code(language, text.strip(), forms.isEmpty()));
    }
  }
}
