package io.skewscope.core.render.page;

import io.skewscope.core.render.review.Review;
import io.skewscope.core.render.review.ReviewWords;
import io.skewscope.core.report.Conditions;
import io.skewscope.core.report.RunCondition;
import io.skewscope.core.report.Unread;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A period's review: its totals, its groups and pipelines as rankings, its failed runs and the best
 * fixes.
 */
final class ReviewView {
  final List<Table> tables = new ArrayList<>();
  final List<FixCard> fixes = new ArrayList<>();
  final List<RunCard> runs = new ArrayList<>();
  private final Review review;
  final ReviewWords words;

  record Table(String title, List<Row> rows) {}

  /**
   * One group's or pipeline's row.
   *
   * @param anchor of a pipeline's worst run; empty for a group
   */
  record Row(
      int rank, String name, String group, String anchor, List<Cell> cells, Review.Line line) {
    List<RunCard.Pill> pills() {
      return RunCard.pills(line.now().conditions());
    }

    @Nullable AccountBar bar() {
      return AccountBar.of(line.now().conditions());
    }

    String earlier() {
      return ReviewWords.earlierConcerns(line);
    }

    String fixAnchor() {
      return ReviewView.fixAnchor(rank - 1, line);
    }
  }

  record Cell(String column, String value) {}

  record FixCard(
      String anchor, boolean open, String pipeline, String headline, String worth, FixView fix) {}

  ReviewView(Review review) {
    this.review = review;
    this.words = new ReviewWords(review);
    List<Review.Line> pipelines = words.troubled();
    String label = review.terms().label();
    addTable("By " + label, review.groups(), words::group, line -> "");
    addTable(
        "By pipeline",
        pipelines,
        line -> ReviewWords.name(line.pipeline()),
        line -> label == null ? "" : words.group(line));
    for (int i = 0; i < pipelines.size(); i++) {
      Review.Line line = pipelines.get(i);
      String name = ReviewWords.name(line.pipeline());
      List<RunCondition> worst = worstRuns(line);
      for (int run = 0; run < worst.size(); run++) {
        runs.add(new RunCard(runAnchor(i, run), name, worst.get(run), null, false));
      }
      Review.BestFix best = line.bestFix();
      if (best != null) {
        fixes.add(
            new FixCard(
                fixAnchor(i, line),
                fixes.isEmpty(),
                name,
                best.remedy().reason().headline(best.remedy().kind()),
                ReviewWords.worth(best),
                new FixView(best.remedy().fix(), false)));
      }
    }
  }

  /** At least one, so that every pipeline leads to a log. */
  private static List<RunCondition> worstRuns(Review.Line line) {
    Conditions all = (line.now().runs() > 0 ? line.now() : line.before()).conditions();
    return all.hasConcern()
        ? all.concerns()
        : List.of(
            Collections.max(
                all.runs(), Comparator.comparingDouble(run -> run.account().delaySeconds())));
  }

  private void addTable(
      String title,
      List<Review.Line> lines,
      Function<Review.Line, String> name,
      Function<Review.Line, String> group) {
    List<Row> rows =
        IntStream.range(0, lines.size())
            .mapToObj(
                i -> {
                  Review.Line line = lines.get(i);
                  return new Row(
                      i + 1,
                      name.apply(line),
                      group.apply(line),
                      line.pipeline().isEmpty() ? "" : runAnchor(i, 0),
                      cells(line),
                      line);
                })
            .toList();
    if (!rows.isEmpty()) {
      tables.add(new Table(title, rows));
    }
  }

  private List<Cell> cells(Review.Line line) {
    List<String> values = words.cells(line);
    return IntStream.range(0, values.size())
        .mapToObj(i -> new Cell(words.columns().get(i), values.get(i)))
        .toList();
  }

  private static String fixAnchor(int index, Review.Line line) {
    return line.bestFix() == null ? "" : "fix-" + (index + 1);
  }

  private static String runAnchor(int index, int run) {
    return "p" + (index + 1) + "-r" + (run + 1);
  }

  List<RunCard.Pill> pills() {
    return RunCard.pills(review.total().now().conditions());
  }

  @Nullable AccountBar account() {
    return AccountBar.of(review.total().now().conditions());
  }

  Unread unread() {
    return review.unread();
  }

  /** The summary has the time and the runs, which are the first and the last column. */
  List<RunView.Figure> figures() {
    List<String> cells = words.cells(review.total());
    return IntStream.range(1, cells.size() - 1)
        .mapToObj(i -> new RunView.Figure(words.columns().get(i), cells.get(i), ""))
        .toList();
  }

  List<String> notes() {
    return review.notes().stream().map(Words::oneLine).toList();
  }
}
