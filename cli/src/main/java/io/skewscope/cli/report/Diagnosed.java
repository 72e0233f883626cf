package io.skewscope.cli.report;

import io.skewscope.core.report.Report;
import io.skewscope.core.report.ReportParts;
import java.util.List;

/** A report, and the log that it came from. */
record Diagnosed(String source, Report report) {
  /** With each shared application split, as its reports are stored. */
  static List<Diagnosed> byPipeline(List<Diagnosed> applications) {
    return applications.stream()
        .flatMap(
            whole ->
                ReportParts.of(whole.report).stream()
                    .map(part -> new Diagnosed(whole.source, part)))
        .toList();
  }
}
