package io.skewscope.core.explain;

import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.plan.PlanText;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Reason;
import io.skewscope.core.settings.Thresholds;
import io.skewscope.core.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Finds files that are laid out at a cost, from a finished query's scan and write metrics. */
public final class FileLayout {
  private static final int MANY_FILES_WRITTEN = 100;
  private static final int MANY_FILES_READ = 500;
  private static final long SMALL_FILE_BYTES = 8L << 20;
  private static final double SELECTIVE = 0.05;
  private static final Set<String> ROW_FORMATS = Set.of("CSV", "JSON");
  private static final Set<String> FORMATS_THAT_SKIP = Set.of("PARQUET", "ORC");

  private static final String FILES_WRITTEN = "number of written files";
  private static final String BYTES_WRITTEN = "written output";
  private static final String FOLDERS_WRITTEN = "number of dynamic part";
  private static final String FILES_READ = "number of files read";
  private static final String BYTES_READ = "size of files read";

  private final Thresholds thresholds;
  private final Map<Long, Long> totals;
  private final ToLongFunction<Operator> taskMillis;
  private final List<Diagnosis> found = new ArrayList<>();

  private FileLayout(
      Thresholds thresholds, Map<Long, Long> totals, ToLongFunction<Operator> taskMillis) {
    this.thresholds = thresholds;
    this.totals = totals;
    this.taskMillis = taskMillis;
  }

  /**
   * Examines every scan and write.
   *
   * @param totals operator metrics by accumulator id
   * @param taskMillis the task time of the stage that ran an operator
   */
  public static List<Diagnosis> examine(
      Plan plan,
      Thresholds thresholds,
      Map<Long, Long> totals,
      ToLongFunction<Operator> taskMillis) {
    FileLayout layout = new FileLayout(thresholds, totals, taskMillis);
    Set<Map<String, Long>> seen = new HashSet<>();
    for (Operator operator : plan.operators()) {
      Map<String, Long> metrics = operator.node().metrics();
      if (metrics.containsKey(FILES_WRITTEN) && seen.add(metrics)) {
        layout.examineWrite(operator);
      } else if (metrics.containsKey(FILES_READ) && seen.add(metrics)) {
        layout.examineScan(operator);
      }
    }
    return layout.found;
  }

  /** The columns of a write's {@code partitionBy}. */
  public static List<String> partitionColumns(Operator write) {
    return PlanText.arguments(write.node()).stream()
        .filter(argument -> argument.matches("\\[[^=]*#\\d+L?]"))
        .findFirst()
        .map(argument -> PlanText.listAfter(argument, "["))
        .orElse(List.of());
  }

  public static String format(Operator scan) {
    return scan.node().metadata().getOrDefault("Format", "").toUpperCase(Locale.ROOT);
  }

  private void examineWrite(Operator write) {
    long files = write.total(FILES_WRITTEN, totals);
    long bytes = write.total(BYTES_WRITTEN, totals);
    if (files < MANY_FILES_WRITTEN || bytes / files >= SMALL_FILE_BYTES) {
      return;
    }
    Diagnosis diagnosis = start(Reason.SMALL_FILES_WRITTEN, write, files, bytes);
    diagnosis.say("The write made " + sizes(files, bytes) + "; 128 to 512 MB a file reads best.");
    long folders = write.total(FOLDERS_WRITTEN, totals);
    diagnosis.measure("folders", (double) folders);
    if (folders > 0) {
      diagnosis.say(
          "partitionBy(%s) spreads them over %s."
              .formatted(
                  String.join(", ", PlanText.display(partitionColumns(write))),
                  Words.count(folders, "folder")));
    }
  }

  private void examineScan(Operator scan) {
    long files = scan.total(FILES_READ, totals);
    long bytes = scan.total(BYTES_READ, totals);
    if (files >= MANY_FILES_READ && bytes / files < SMALL_FILE_BYTES) {
      start(Reason.SMALL_FILES_READ, scan, files, bytes)
          .say(
              "%s opens %s; each costs a listing, an open and a seek."
                  .formatted(scan.name(), sizes(files, bytes)));
    }
    long millis = taskMillis.applyAsLong(scan);
    if (bytes < thresholds.skewBytes() || millis < thresholds.minDelayMillis()) {
      return;
    }
    String cost =
        "%s in a stage of %s of task time"
            .formatted(Words.bytes((double) bytes), Words.millis((double) millis));
    if (ROW_FORMATS.contains(format(scan))) {
      start(Reason.ROW_FORMAT, scan, files, bytes)
          .say(
              "The query parses %s, as %s has no way to skip columns or rows."
                  .formatted(cost, format(scan)));
    } else if (FORMATS_THAT_SKIP.contains(format(scan))) {
      examineFilter(scan, files, bytes, cost);
    }
  }

  private void examineFilter(Operator scan, long files, long bytes, String cost) {
    Operator filter = scan.next();
    if (filter == null || filter.kind() != OperatorKind.FILTER) {
      return;
    }
    Map<String, String> metadata = scan.node().metadata();
    List<String> wanted =
        PlanText.listAfter(metadata.getOrDefault("DataFilters", ""), "[").stream()
            .filter(term -> !term.startsWith("isnotnull(") && !term.contains("subquery"))
            .toList();
    boolean pushedAny =
        PlanText.listAfter(metadata.getOrDefault("PushedFilters", ""), "[").stream()
            .anyMatch(term -> !term.startsWith("IsNotNull("));
    long read = scan.total(OperatorCounts.OUTPUT_ROWS, totals);
    long kept = filter.total(OperatorCounts.OUTPUT_ROWS, totals);
    // A bloom filter that a join put here thins the rows too, and is nothing to complain of.
    if (wanted.isEmpty()
        || pushedAny
        || kept >= read * SELECTIVE
        || filter.node().text().contains("might_contain")) {
      return;
    }
    Diagnosis diagnosis = start(Reason.FILTER_NOT_PUSHED, scan, files, bytes);
    diagnosis.say(
        "The filter %s keeps %s of %s, but it was not pushed down, so the scan reads all %s."
            .formatted(
                String.join(" AND ", PlanText.display(wanted)),
                Words.number((double) kept),
                Words.count(read, "row"),
                cost));
    diagnosis.measure("rowsRead", (double) read);
    diagnosis.measure("rowsKept", (double) kept);
  }

  private Diagnosis start(Reason reason, Operator operator, long files, long bytes) {
    Diagnosis diagnosis = new Diagnosis(Kind.FILE_LAYOUT, reason);
    diagnosis.at(operator);
    diagnosis.measure("files", (double) files);
    diagnosis.measure("bytes", (double) bytes);
    found.add(diagnosis);
    return diagnosis;
  }

  private static String sizes(long files, long bytes) {
    return Words.count(files, "file")
        + " of "
        + Words.bytes((double) bytes / files)
        + " on average";
  }
}
