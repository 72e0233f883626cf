package io.skewscope.logs.parse;

import static io.skewscope.logs.parse.Json.fieldAfter;
import static io.skewscope.logs.parse.Json.firstField;
import static io.skewscope.logs.parse.Json.firstItem;
import static io.skewscope.logs.parse.Json.itemAfter;

import com.fasterxml.jackson.core.JsonParser;
import io.skewscope.core.event.OperatorCounts;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the operator metrics that the engine wants from lists of accumulators. */
final class Accumulables {
  private static final byte[] ID = Line.marker("\"ID\":");
  private static final byte[] NAME = Line.marker(",\"Name\":\"");
  private static final byte[] BETWEEN = Line.marker("},");

  /** What one task has added. */
  static final Accumulables UPDATES = new Accumulables(OperatorCounts.NAMES, "Update");

  /** What all of a stage's tasks have added. */
  static final Accumulables TOTALS = new Accumulables(OperatorCounts.NAMES_OF_TOTALS, "Value");

  private final Set<String> names;
  private final String figure;
  private final byte[] beforeFigure;

  /** The names with their closing quotes, by their first byte. */
  private final byte[][][] byInitial = new byte[256][0][];

  private Accumulables(Set<String> names, String figure) {
    this.names = names;
    this.figure = figure;
    beforeFigure = Line.marker(",\"" + figure + "\":");
    for (String name : names) {
      byte[][] alike = byInitial[name.charAt(0)];
      alike = Arrays.copyOf(alike, alike.length + 1);
      alike[alike.length - 1] = Line.marker(name + '"');
      byInitial[name.charAt(0)] = alike;
    }
  }

  /** Reads the entries between a list's brackets, of which few are wanted. */
  OperatorCounts read(Line line, int start, int end) throws IOException {
    OperatorCounts counts = readAsSparkWrites(new Line(line.bytes(), start, end));
    return counts != null
        ? counts
        : Json.read(Json.open(line.bytes(), start - 1, end - start + 2), this::read);
  }

  /** Null for entries that are written in any other way. */
  private @Nullable OperatorCounts readAsSparkWrites(Line entries) {
    OperatorCounts.Builder counts = new OperatorCounts.Builder();
    Cursor cursor = new Cursor(entries, entries.start());
    do {
      if (!cursor.passes('{')
          || !cursor.passes(ID)
          || !cursor.passesNumber()
          || !cursor.passes(NAME)) {
        return null;
      }
      long id = cursor.number();
      if (passesWantedName(entries, cursor)) {
        if (!passesFigure(cursor)) {
          return null;
        } else if (cursor.number() > 0) {
          counts.add(id, cursor.number());
        }
      }
    } while (cursor.reaches('}') && cursor.passes(BETWEEN));
    return cursor.passes('}') && cursor.at() == entries.end() ? counts.build() : null;
  }

  private boolean passesWantedName(Line entries, Cursor cursor) {
    for (byte[] name : byInitial[entries.bytes()[cursor.at()] & 0xff]) {
      if (cursor.passes(name)) {
        return true;
      }
    }
    return false;
  }

  private boolean passesFigure(Cursor cursor) {
    if (!cursor.passes(beforeFigure)) {
      return false;
    }
    return cursor.passes('"')
        ? cursor.passesNumber() && cursor.passes('"')
        : cursor.passesNumber() && cursor.passes(',');
  }

  OperatorCounts read(JsonParser json) throws IOException {
    OperatorCounts.Builder counts = new OperatorCounts.Builder();
    for (boolean more = firstItem(json); more; more = itemAfter(json)) {
      long id = 0;
      long value = 0;
      boolean wanted = false;
      boolean named = false;
      for (String field = firstField(json); field != null; field = fieldAfter(json)) {
        if (field.equals("ID")) {
          id = json.getLongValue();
        } else if (field.equals("Name")) {
          named = true;
          wanted = names.contains(Json.text(json));
        } else if (field.equals(figure) && (wanted || !named)) {
          // A number or a number in quotes; anything else counts as 0.
          value = json.getValueAsLong();
        }
      }
      if (wanted && value > 0) {
        counts.add(id, value);
      }
    }
    return counts.build();
  }

  /** Pairs of id and value, in order and with repeats. */
  static OperatorCounts pairs(JsonParser json) throws IOException {
    OperatorCounts.Builder counts = new OperatorCounts.Builder();
    for (boolean more = firstItem(json); more; more = itemAfter(json)) {
      Json.require(firstItem(json), json, "id");
      long id = json.getLongValue();
      Json.require(itemAfter(json), json, "value");
      counts.add(id, json.getLongValue());
      Json.require(!itemAfter(json), json, "end of a pair");
    }
    return counts.build();
  }
}
