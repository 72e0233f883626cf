package io.skewscope.cli.report;

import io.skewscope.core.report.Comparison;
import io.skewscope.core.report.ComparisonText;
import io.skewscope.core.report.Fix;
import io.skewscope.core.text.Words;
import java.io.PrintWriter;

/** Lines of text, wrapped and perhaps coloured. No control code in a log's text gets through. */
public final class Terminal {
  private static final int WIDTH = 100;

  /** How a line looks on a terminal. */
  public enum Style {
    PLAIN("0"),
    BOLD("1"),
    DIM("2"),
    WARNING("1;33"),
    FIX("32"),
    CODE("36");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private final PrintWriter out;
  private final boolean coloured;

  public Terminal(PrintWriter out, boolean coloured) {
    this.out = out;
    this.coloured = coloured;
  }

  public void blank() {
    out.println();
  }

  /** One line, however long, with its own indentation kept. */
  public void line(Style style, int indent, String text) {
    int own = text.length() - text.stripLeading().length();
    String safe = Words.oneLine(text);
    out.println(
        " ".repeat(indent + own)
            + (coloured && style != Style.PLAIN
                ? "\u001b[" + style.code + "m" + safe + "\u001b[0m"
                : safe));
  }

  /** A fix in words, and as options of spark-submit where those are safe. */
  public void fix(int indent, Fix fix) {
    paragraph(Style.FIX, indent, "Fix: " + fix.summary());
    if (!fix.confOptions().isEmpty() && fix.technique() == Fix.Technique.SETTINGS) {
      line(
          Style.DIM,
          indent,
          "No other query of this run would change, so you can submit the job with:");
    }
    fix.confOptions().forEach(option -> line(Style.CODE, indent + 2, option));
  }

  /** A comparison with the run that {@code other} names. */
  public void comparison(Comparison comparison, String other) {
    paragraph(Style.BOLD, 0, ComparisonText.summary(comparison, other));
    paragraph(Style.DIM, 0, ComparisonText.runs(comparison));
    ComparisonText.sections(comparison)
        .forEach(
            (heading, lines) -> {
              blank();
              line(Style.BOLD, 0, heading);
              lines.forEach(text -> paragraph(Style.PLAIN, 2, text));
            });
  }

  public void paragraph(Style style, int indent, String text) {
    String rest = Words.oneLine(text);
    while (rest.length() > WIDTH - indent) {
      int space = rest.lastIndexOf(' ', WIDTH - indent);
      int end = space > 0 ? space : rest.indexOf(' ');
      if (end < 0) {
        break;
      }
      line(style, indent, rest.substring(0, end));
      rest = rest.substring(end).stripLeading();
    }
    line(style, indent, rest);
  }
}
