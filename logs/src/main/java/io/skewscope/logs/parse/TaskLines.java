package io.skewscope.logs.parse;

import io.skewscope.core.event.CountsChoice;
import io.skewscope.core.event.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Reads the lines of tasks' starts, or of their ends: by a known layout where one fits, else with
 * Jackson.
 */
final class TaskLines {
  private static final int MAX_LAYOUTS = 4;

  /** Where lines keep differing, learning from each would cost more than it saves. */
  private static final int MISSES_PER_LAYOUT = 16;

  private final boolean ends;
  private final Excerpt excerpt = new Excerpt();
  private final CountsChoice choice = new CountsChoice();
  private final List<Layout> layouts = new ArrayList<>();
  private int misses;

  TaskLines(boolean ends) {
    this.ends = ends;
  }

  Event read(Line line) throws IOException {
    for (int i = 0; i < layouts.size(); i++) {
      Layout layout = layouts.get(i);
      TaskFields task = layout.read(line);
      if (task != null) {
        Collections.swap(layouts, 0, i);
        return ends
            ? ended(task, line, layout.accumulablesStart(), layout.accumulablesEnd())
            : task.started();
      }
    }
    TaskFields task = Json.read(ends ? excerpt.ofTaskEnd(line) : line.parser(), TaskFields::new);
    if ((!ends || task.succeeded()) && ++misses % MISSES_PER_LAYOUT == 0) {
      learn(line);
    }
    return ends
        ? ended(task, line, excerpt.accumulablesStart(), excerpt.accumulablesEnd())
        : task.started();
  }

  private void learn(Line line) {
    try {
      Layout layout = Layout.of(line);
      if (layout != null) {
        layouts.add(0, layout);
        layouts.subList(Math.min(MAX_LAYOUTS, layouts.size()), layouts.size()).clear();
      }
    } catch (IOException brokenWhereNothingIsRead) {
      // The event stands, but its line is no model for others.
    }
  }

  private Event ended(TaskFields task, Line line, int accumulablesStart, int accumulablesEnd)
      throws IOException {
    if (task.keepsCounts(choice) && accumulablesStart < accumulablesEnd) {
      task.readCounts(line, accumulablesStart, accumulablesEnd);
    }
    return task.ended();
  }
}
