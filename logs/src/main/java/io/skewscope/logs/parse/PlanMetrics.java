package io.skewscope.logs.parse;

import static io.skewscope.logs.parse.Json.fieldAfter;
import static io.skewscope.logs.parse.Json.firstField;
import static io.skewscope.logs.parse.Json.firstItem;
import static io.skewscope.logs.parse.Json.itemAfter;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.event.PlanNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lists of metrics in plans. They are most of a plan's text, and AQE writes them all
 * again after each shuffle, so a list that was read lately is only compared.
 */
final class PlanMetrics {
  private static final int MAX_KNOWN = 1000;
  private static final int MAX_KNOWN_BYTES = 4096;
  private static final int NAME_SLOTS = 1021;
  private static final byte[] NAME = Line.marker("{\"name\":\"");
  private static final byte[] ID = Line.marker("\",\"accumulatorId\":");
  private static final byte[] TYPE = Line.marker(",\"metricType\":\"");
  private static final byte[] END = Line.marker("\"}");
  private static final byte[] END_ON_DATABRICKS = Line.marker("\",\"experimental\":");

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Known(byte[] text, Map<String, Long> ids) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Name(byte[] bytes, String text) {}

  /** By the id of its first metric. */
  private final Map<Long, Known> known = new Latest<>(MAX_KNOWN);

  /**
   * A cache of metric names, since all plans use the same few. A name replaces any other that has
   * the same slot.
   */
  private final @Nullable Name[] names = new Name[NAME_SLOTS];

  private final List<Map<String, Long>> ofLine = new ArrayList<>();

  void beginLine() {
    ofLine.clear();
  }

  /**
   * Takes the list that begins here, to be replaced in the line by {@link #latestNumber}.
   *
   * @return where it ends, or -1 if it must stay in the line
   */
  int take(Line line, int start) {
    Cursor first = new Cursor(line, start + 1);
    if (ofLine.size() >= PlanNode.MAX_NODES || passNameAndId(line, first) == null) {
      return -1;
    }
    Known list = known.get(first.number());
    if (list == null || !line.has(list.text(), start)) {
      list = readAsSparkWrites(line, start);
      if (list == null) {
        return -1;
      }
      known.put(first.number(), list);
    }
    ofLine.add(list.ids());
    return start + list.text().length;
  }

  /** Null for a list that is written in any other way, or is too long to keep. */
  private @Nullable Known readAsSparkWrites(Line line, int start) {
    Map<String, Long> ids = new HashMap<>();
    Cursor cursor = new Cursor(line, start + 1);
    do {
      String name = passNameAndId(line, cursor);
      if (name == null || !passesType(cursor)) {
        return null;
      }
      ids.put(name, cursor.number());
    } while (cursor.passes(','));
    return cursor.passes(']') && cursor.at() - start <= MAX_KNOWN_BYTES
        ? new Known(Arrays.copyOfRange(line.bytes(), start, cursor.at()), ids)
        : null;
  }

  private static boolean passesType(Cursor cursor) {
    return cursor.passes(TYPE)
        && cursor.passesPlainText()
        && (cursor.passes(END)
            || (cursor.passes(END_ON_DATABRICKS) && cursor.reaches('}') && cursor.passes('}')));
  }

  /** Gives the name, and leaves the id in the cursor. */
  private @Nullable String passNameAndId(Line line, Cursor cursor) {
    int start = cursor.at() + NAME.length;
    if (!cursor.passes(NAME) || !cursor.passesPlainText()) {
      return null;
    }
    String name = nameOf(line, start, cursor.at());
    return cursor.passes(ID) && cursor.passesNumber() ? name : null;
  }

  private String nameOf(Line line, int start, int end) {
    byte[] bytes = line.bytes();
    int hash = ((end - start) * 31 + bytes[start]) * 31 + bytes[(start + end) >>> 1];
    int slot = Math.floorMod(hash * 31 + bytes[end - 1], NAME_SLOTS);
    Name name = names[slot];
    if (name == null || name.bytes().length != end - start || !line.has(name.bytes(), start)) {
      name = new Name(Arrays.copyOfRange(bytes, start, end), line.text(start, end));
      names[slot] = end - start <= MAX_KNOWN_BYTES ? name : null;
    }
    return name.text();
  }

  int latestNumber() {
    return ofLine.size() - 1;
  }

  /** Accumulator ids by metric name, from a list or from the number that stands for one. */
  Map<String, Long> read(JsonParser json) throws IOException {
    int number = json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getIntValue() : -1;
    return number >= 0 && number < ofLine.size() ? ofLine.get(number) : parse(json);
  }

  /** A query has ended, and the next has other accumulators. */
  void forget() {
    known.clear();
    ofLine.clear();
  }

  private static Map<String, Long> parse(JsonParser json) throws IOException {
    Map<String, Long> metrics = new HashMap<>();
    for (boolean more = firstItem(json); more; more = itemAfter(json)) {
      String name = "";
      long id = -1;
      for (String field = firstField(json); field != null; field = fieldAfter(json)) {
        switch (field) {
          case "name" -> name = Json.text(json);
          case "accumulatorId" -> id = json.getLongValue();
          default -> {}
        }
      }
      metrics.put(name, id);
    }
    return metrics;
  }
}
