package io.skewscope.core.render.page;

import io.skewscope.core.report.Account;
import io.skewscope.core.report.Excerpt;
import io.skewscope.core.text.Words;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The output of a notebook's cell. It has no script, and its style reaches nothing outside it. */
record CellView(Excerpt excerpt, String prefix, @Nullable SparkUi spark) {
  private static final int FINDINGS_SHOWN = 12;

  CellView(Excerpt excerpt) {
    this(excerpt, "skewscope-", null);
  }

  /** The page's own style, to be nested in the cell's rule. */
  String style() {
    return ReportPage.style().replaceAll("(?m)^(:root|body) \\{", "& {");
  }

  @Nullable AccountBar account() {
    return AccountBar.of("Where the time went", new Account(excerpt.time()));
  }

  List<FindingView> findings() {
    return IntStream.range(0, Math.min(FINDINGS_SHOWN, excerpt.findings().size()))
        .mapToObj(
            rank ->
                new FindingView(excerpt.findings().get(rank), rank == 0, null, null, null, true))
        .toList();
  }

  String others() {
    int others = excerpt.findings().size() - FINDINGS_SHOWN;
    return others > 0 ? Words.count(others, "other finding") : "";
  }
}
