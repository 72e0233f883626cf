package io.skewscope.core.advise;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.explain.Diagnosis;
import io.skewscope.core.explain.FileLayout;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.PlanText;
import io.skewscope.core.report.Fix;
import io.skewscope.core.settings.AqeSettings;
import io.skewscope.core.settings.SparkUnits;
import io.skewscope.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What to do about files that are laid out at a cost. */
public final class FileAdvice {
  private static final long GOOD_FILE_BYTES = 256L << 20;

  /** Folders this small stay small files however well they are written. */
  private static final long SMALL_FOLDER_BYTES = 8L << 20;

  private static final int MANY_FOLDERS = 100;

  private FileAdvice() {}

  public static Fix of(Diagnosis diagnosis) {
    Map<String, Double> evidence = diagnosis.evidence();
    double bytes = evidence.getOrDefault("bytes", 0.0);
    String fewFiles = Words.count(Math.max(1, Math.round(bytes / GOOD_FILE_BYTES)), "file");
    return switch (diagnosis.reason()) {
      case SMALL_FILES_WRITTEN ->
          forWrite(
              requireNonNull(diagnosis.operator()),
              bytes,
              evidence.getOrDefault("folders", 0.0),
              fewFiles);
      case SMALL_FILES_READ ->
          rewritten(SkewAdvice.rebalanced(List.of()))
              .toFix(
                  Fix.Technique.COMPACT,
                  "Compact this input into about %s, and mend the job that writes it. In the code, input is the source that is read."
                      .formatted(fewFiles),
                  largeFiles());
      case ROW_FORMAT ->
          rewritten(new Snippet("SELECT * FROM input", "input"))
              .toFix(
                  Fix.Technique.PARQUET,
                  "If this input is read more than once, store it as Parquet, of which a query reads only its columns and row groups. In the code, input is the source that is read.");
      default ->
          Fix.manual(
              "Compare the bare column with constants, without a function, cast or UDF round it, so that the scan can skip row groups. It skips most when the files are sorted by that column.");
    };
  }

  private static Fix forWrite(Operator write, double bytes, double folders, String fewFiles) {
    List<String> columns = FileLayout.partitionColumns(write);
    if (folders >= MANY_FOLDERS && bytes / folders < SMALL_FOLDER_BYTES) {
      return Fix.manual(
          "partitionBy(%s) has too many values for this much data, %s each. Partition by something coarser, or not at all, and sort by it within the files instead."
              .formatted(
                  String.join(", ", PlanText.display(columns)), Words.bytes(bytes / folders)));
    }
    return SkewAdvice.rebalanced(Objects.requireNonNullElse(Sql.ofAll(columns, ""), List.of()))
        .asResult()
        .toFix(
            Fix.Technique.REBALANCE,
            "REBALANCE before the write, which leaves about %s. In the code, input is what is written."
                .formatted(folders > 0 ? "one file in each folder, more in large ones" : fewFiles),
            largeFiles());
  }

  private static Map<String, String> largeFiles() {
    return new TreeMap<>(
        Map.of(
            AqeSettings.ENABLED, "true",
            AqeSettings.ADVISORY, SparkUnits.spell(GOOD_FILE_BYTES),
            AqeSettings.PARALLELISM_FIRST, "false"));
  }

  /** Stores these rows once as a Parquet table, and reads that from then on. */
  static Snippet rewritten(Snippet rows) {
    return new Snippet(
        "CREATE TABLE input_parquet USING parquet AS %s;\nSELECT * FROM input_parquet"
            .formatted(rows.sql()),
        "%s.write.format(\"parquet\").saveAsTable(\"input_parquet\")\nresult = spark.table(\"input_parquet\")"
            .formatted(rows.python()));
  }
}
