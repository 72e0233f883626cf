package io.skewscope.logs.parse;

/**
 * Moves along a line that is expected to be written exactly as Spark writes it. Each step says
 * whether it found what was expected; if a step did not, the caller parses the text with Jackson.
 */
final class Cursor {
  private static final int MAX_DIGITS = 18;

  private final Line line;
  private int at;
  private long number;

  Cursor(Line line, int at) {
    this.line = line;
    this.at = at;
  }

  int at() {
    return at;
  }

  /** Stays where it is if the text does not stand here. */
  boolean passes(byte[] text) {
    boolean there = line.has(text, at);
    at += there ? text.length : 0;
    return there;
  }

  boolean passes(char sought) {
    boolean there = at < line.end() && line.bytes()[at] == sought;
    at += there ? 1 : 0;
    return there;
  }

  /** Passes a whole number, which {@link #number} then gives. */
  boolean passesNumber() {
    boolean negative = passes('-');
    byte[] bytes = line.bytes();
    int first = at;
    int end = first;
    long value = 0;
    for (int limit = line.end(); end < limit && bytes[end] >= '0' && bytes[end] <= '9'; end++) {
      value = 10 * value + bytes[end] - '0';
    }
    at = end;
    number = negative ? -value : value;
    return end > first && end - first <= MAX_DIGITS && (bytes[first] != '0' || end == first + 1);
  }

  long number() {
    return number;
  }

  /** Moves to the quote that ends a string, if the string needs no decoding. */
  boolean passesPlainText() {
    byte[] bytes = line.bytes();
    for (int i = at, limit = line.end(); i < limit && bytes[i] >= ' ' && bytes[i] != '\\'; i++) {
      if (bytes[i] == '"') {
        at = i;
        return true;
      }
    }
    return false;
  }

  boolean reaches(char sought) {
    return movesTo(line.find(sought, at));
  }

  boolean reaches(byte[] marker) {
    return movesTo(line.find(marker, at));
  }

  private boolean movesTo(int place) {
    at = place < 0 ? at : place;
    return place >= 0;
  }
}
