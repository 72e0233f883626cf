package io.skewscope.logs.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import io.skewscope.core.event.JobProperties;
import java.io.IOException;
import java.util.Arrays;

/**
 * Cuts what the engine never reads out of a line, so that Jackson need not tokenise it. That is
 * most of a log's bytes.
 *
 * <p>The cuts run from one field's name to another's. Such a marker cannot occur within a string,
 * where its quotes would be escaped. A line that is not laid out as Spark lays it out stays whole.
 */
final class Excerpt {
  private static final String ACCUMULABLES = "\"Accumulables\":[";
  static final byte[] AFTER_ACCUMULABLES = Line.marker("]},\"Task ");
  private static final String PUSH_METRICS = " Shuffle\":{";
  private static final String EXECUTION_ID = '"' + JobProperties.EXECUTION_ID + "\":";
  private static final String PROPERTIES = "],\"Properties\":{";
  private static final String RDDS = "\"RDD Info\":[";
  private static final byte[] METRICS = Line.marker("\"metrics\":[");

  private byte[] bytes = new byte[4096];
  private int length;
  private int accumulablesStart;
  private int accumulablesEnd;

  private JsonParser without(Line line, int from, int to) throws IOException {
    if (to < 0) {
      return line.parser();
    }
    length = 0;
    copy(line, line.start(), from);
    copy(line, to, line.end());
    return Json.open(bytes, 0, length);
  }

  /** A query's event without its plan's description, and with a number for each list of metrics. */
  JsonParser ofPlan(Line line, PlanMetrics metrics) throws IOException {
    int description = line.find("\"physicalPlanDescription\":\"", line.start());
    int copied = line.find("\"sparkPlanInfo\":{", description);
    if (copied < 0) {
      return line.parser();
    }
    metrics.beginLine();
    length = 0;
    copy(line, line.start(), description);
    for (int at = line.find(METRICS, copied);
        at >= 0;
        at = line.find(METRICS, Math.max(copied, at + 1))) {
      int list = at + METRICS.length - 1;
      int end = metrics.take(line, list);
      if (end >= 0) {
        copy(line, copied, list);
        byte[] number = Integer.toString(metrics.latestNumber()).getBytes(UTF_8);
        copy(number, 0, number.length);
        copied = end;
      }
    }
    copy(line, copied, line.end());
    return Json.open(bytes, 0, length);
  }

  /** A job's start without its stages' details, and with no property but its query's id. */
  JsonParser ofJobStart(Line line) throws IOException {
    int stages = line.find("\"Stage Infos\":[", line.start());
    int ids = line.find("],\"Stage IDs\":[", stages);
    int properties = line.find(PROPERTIES, ids);
    int query = line.find(EXECUTION_ID, properties);
    Cursor id = new Cursor(line, query + EXECUTION_ID.length());
    // A brace among the properties may be that of the next event, after a lost line break.
    if (properties < 0
        || line.find('{', properties + PROPERTIES.length()) >= 0
        || !line.has("\"}}", line.end() - 3)
        || (query >= 0
            && (line.has("\\", query - 1)
                || !(id.passes('"') && id.passesNumber() && id.passes('"'))))) {
      return without(line, stages, ids < 0 ? -1 : ids + "],".length());
    }
    length = 0;
    copy(line, line.start(), stages);
    copy(line, ids + "],".length(), properties + PROPERTIES.length());
    if (query >= 0) {
      copy(line, query, id.at());
    }
    copy(line, line.end() - "}}".length(), line.end());
    return Json.open(bytes, 0, length);
  }

  /** A stage's end without its accumulables, and its RDDs, which only its submission needs. */
  JsonParser ofStageEnd(Line line) throws IOException {
    int rdds = line.find(RDDS, line.start());
    int rddsEnd = line.find("],\"Details\":\"", rdds);
    int list = line.find(ACCUMULABLES, rddsEnd);
    accumulablesEnd = line.find("],\"Resource Profile Id\":", list);
    accumulablesStart = accumulablesEnd < 0 ? accumulablesEnd : list + ACCUMULABLES.length();
    if (accumulablesEnd < 0) {
      return without(line, rdds + RDDS.length(), rddsEnd);
    }
    length = 0;
    copy(line, line.start(), rdds + RDDS.length());
    copy(line, rddsEnd, accumulablesStart);
    copy(line, accumulablesEnd, line.end());
    return Json.open(bytes, 0, length);
  }

  /** A task's end without its accumulables, executor metrics and push-shuffle metrics. */
  JsonParser ofTaskEnd(Line line) throws IOException {
    int list = line.find(ACCUMULABLES, line.start());
    int listEnd = line.find(AFTER_ACCUMULABLES, list);
    int metrics = line.find("\"Task Metrics\":{", listEnd);
    accumulablesStart = metrics < 0 ? listEnd : list + ACCUMULABLES.length();
    accumulablesEnd = listEnd;
    if (metrics < 0) {
      return line.parser();
    }
    length = 0;
    copy(line, line.start(), accumulablesStart);
    copy(line, listEnd, listEnd + "]},".length());
    int push = line.find(PUSH_METRICS, metrics);
    int written = line.find("\"Shuffle Write Metrics\":{", push);
    if (written >= 0
        && line.find('{', push + PUSH_METRICS.length()) > written
        && line.has("}},", written - 3)) {
      copy(line, metrics, push + PUSH_METRICS.length());
      copy(line, written - 3, line.end());
    } else {
      copy(line, metrics, line.end());
    }
    return Json.open(bytes, 0, length);
  }

  /** Where the accumulables begin that {@link #ofTaskEnd} or {@link #ofStageEnd} last cut out. */
  int accumulablesStart() {
    return accumulablesStart;
  }

  int accumulablesEnd() {
    return accumulablesEnd;
  }

  private void copy(Line line, int from, int to) {
    copy(line.bytes(), from, to);
  }

  private void copy(byte[] source, int from, int to) {
    if (length + to - from > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * length, length + to - from));
    }
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }
}
