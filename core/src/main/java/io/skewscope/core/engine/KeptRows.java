package io.skewscope.core.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Keeps the 2,000 rows that tell most: the latest, and of the older ones the weightiest. */
final class KeptRows<T> {
  static final int LIMIT = 2000;
  private static final int LATEST = 500;

  private record Weighed<T>(T row, boolean notable, double seconds, long number) {}

  private final Comparator<T> order;
  private final Deque<Weighed<T>> latest = new ArrayDeque<>();
  private final NavigableSet<Weighed<T>> older = new TreeSet<>(KeptRows::lightestFirst);

  /**
   * Every kept row, in the report's order. {@code rows} has the same rows at the same positions, so
   * that a report can copy them in one go.
   */
  private final List<Weighed<T>> all = new ArrayList<>();

  private final List<T> rows = new ArrayList<>();
  private long added;

  KeptRows(Comparator<T> order) {
    this.order = order;
  }

  private int inOrder(Weighed<T> one, Weighed<T> other) {
    int byRow = order.compare(one.row(), other.row());
    return byRow != 0 ? byRow : Long.compare(one.number(), other.number());
  }

  private int placeOf(Weighed<T> kept) {
    return Collections.binarySearch(all, kept, this::inOrder);
  }

  private static int lightestFirst(Weighed<?> one, Weighed<?> other) {
    int byWeight =
        one.notable() != other.notable()
            ? Boolean.compare(one.notable(), other.notable())
            : Double.compare(one.seconds(), other.seconds());
    return byWeight != 0 ? byWeight : Long.compare(one.number(), other.number());
  }

  void add(T row, boolean notable, double seconds) {
    Weighed<T> weighed = new Weighed<>(row, notable, seconds, added++);
    boolean last = all.isEmpty() || inOrder(all.get(all.size() - 1), weighed) < 0;
    int place = last ? all.size() : -placeOf(weighed) - 1;
    all.add(place, weighed);
    rows.add(place, row);
    latest.addLast(weighed);
    if (latest.size() > LATEST) {
      older.add(latest.removeFirst());
    }
    if (older.size() > LIMIT - LATEST) {
      int lightest = placeOf(requireNonNull(older.pollFirst()));
      all.remove(lightest);
      rows.remove(lightest);
    }
  }

  /** The kept rows and the current ones, for which the lightest make way. */
  List<T> with(List<T> current) {
    List<T> shown = new ArrayList<>(rows);
    older.stream()
        .limit(Math.max(0, current.size() + all.size() - LIMIT))
        .map(this::placeOf)
        .sorted(Comparator.reverseOrder())
        .forEach(place -> shown.remove((int) place));
    for (T row : current) {
      int place = Collections.binarySearch(shown, row, order);
      shown.add(place < 0 ? -place - 1 : place + 1, row);
    }
    return Collections.unmodifiableList(shown);
  }
}
