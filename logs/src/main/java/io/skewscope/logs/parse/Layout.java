package io.skewscope.logs.parse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.skewscope.core.event.TaskOutcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A task's line as Jackson has read it, with holes where its values were. Nearly all lines of a log
 * are tasks', and differ only in those values. A line that is the same between the holes is the
 * same JSON, so its values can be taken from the holes without tokenising the rest.
 */
final class Layout {
  private static final Set<String> UNREAD_OBJECTS =
      Set.of("Task Executor Metrics", "Push Based Shuffle");

  private enum Filling {
    NUMBER,
    TEXT,
    ACCUMULABLES,
    /** The inside of an object of numbers, none of which is read. */
    UNREAD
  }

  /** A hole, and the text before it. {@code field} is null for a value that is not read. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Hole(byte[] before, Filling filling, @Nullable TaskField field) {}

  private final Hole[] holes;
  private final byte[] ending;
  private int accumulablesStart;
  private int accumulablesEnd;

  private Layout(List<Hole> holes, byte[] ending) {
    this.holes = holes.toArray(Hole[]::new);
    this.ending = ending;
  }

  /** Null for a line that is not written as Spark writes them. */
  static @Nullable Layout of(Line line) throws IOException {
    List<Hole> holes = new ArrayList<>();
    int copied = line.start();
    int searched = copied;
    try (JsonParser json = line.parser()) {
      for (String name = nextName(json); name != null; name = nextName(json)) {
        String object =
            Objects.requireNonNullElse(json.getParsingContext().getParent().getCurrentName(), "");
        int key = line.find('"' + name + "\":", searched);
        if (key < 0) {
          return null;
        }
        int start = key + name.length() + "\"\":".length();
        searched = start;
        JsonToken value = json.nextToken();
        TaskField field = TaskField.of(object).get(name);
        Filling filling;
        int end;
        if (name.equals("Event") || name.equals(TaskFields.REASON)) {
          json.skipChildren();
          continue;
        } else if (name.equals(TaskFields.ACCUMULABLES)) {
          json.skipChildren();
          end = line.find(Excerpt.AFTER_ACCUMULABLES, ++start);
          if (end < 0 && line.has("]", start)) {
            continue;
          }
          filling = Filling.ACCUMULABLES;
        } else if (value == JsonToken.START_OBJECT
            && UNREAD_OBJECTS.contains(name)
            && isFlat(line, start + 1)) {
          json.skipChildren();
          filling = Filling.UNREAD;
          end = line.find('}', ++start);
        } else if (value == JsonToken.VALUE_NUMBER_INT
            && (field == null || field.type != TaskField.Type.TEXT)) {
          filling = Filling.NUMBER;
          end = start + json.getTextLength();
        } else if (value == JsonToken.VALUE_STRING
            && (field == null || field.type == TaskField.Type.TEXT)) {
          filling = Filling.TEXT;
          Cursor text = new Cursor(line, ++start);
          end = text.passesPlainText() ? text.at() : -1;
        } else if (field == null) {
          continue;
        } else {
          return null;
        }
        if (end < 0) {
          return null;
        }
        holes.add(new Hole(Arrays.copyOfRange(line.bytes(), copied, start), filling, field));
        copied = end;
        searched = end;
      }
    }
    return new Layout(holes, Arrays.copyOfRange(line.bytes(), copied, line.end()));
  }

  private static boolean isFlat(Line line, int start) {
    int inner = line.find('{', start);
    return inner < 0 || inner > line.find('}', start);
  }

  private static @Nullable String nextName(JsonParser json) throws IOException {
    JsonToken token = json.nextToken();
    while (token != null && token != JsonToken.FIELD_NAME) {
      token = json.nextToken();
    }
    return token == null ? null : json.currentName();
  }

  /** The fields of a line with this layout, and null for any other line. */
  @Nullable TaskFields read(Line line) {
    TaskFields task = new TaskFields(TaskOutcome.SUCCEEDED);
    accumulablesStart = 0;
    accumulablesEnd = 0;
    Cursor cursor = new Cursor(line, line.start());
    for (Hole hole : holes) {
      if (!cursor.passes(hole.before()) || !fills(task, hole, line, cursor)) {
        return null;
      }
    }
    return cursor.passes(ending) && cursor.at() == line.end() && task.isWhole() ? task : null;
  }

  /** Returns whether the value is a plain one. */
  private boolean fills(TaskFields task, Hole hole, Line line, Cursor cursor) {
    TaskField field = hole.field();
    int start = cursor.at();
    boolean plain;
    if (hole.filling() == Filling.NUMBER) {
      plain = cursor.passesNumber();
      if (field != null) {
        task.set(field, cursor.number());
        plain &= field.type != TaskField.Type.INT || cursor.number() == (int) cursor.number();
      }
    } else if (hole.filling() == Filling.TEXT) {
      plain = cursor.passesPlainText();
      if (field != null) {
        task.set(field, line.text(start, cursor.at()));
      }
    } else if (hole.filling() == Filling.ACCUMULABLES) {
      plain = cursor.reaches(Excerpt.AFTER_ACCUMULABLES);
      accumulablesStart = start;
      accumulablesEnd = cursor.at();
    } else {
      plain = cursor.reaches('}');
    }
    return plain;
  }

  /** Where the entries of the last line's accumulables begin. */
  int accumulablesStart() {
    return accumulablesStart;
  }

  int accumulablesEnd() {
    return accumulablesEnd;
  }
}
