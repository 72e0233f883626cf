package io.skewscope.core.policy;

import java.text.Normalizer;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a schedule as people say it: {@code weekdays at 22:00, by 06:00 Europe/Madrid}. */
final class ScheduleText {
  private static final String EXAMPLE = "as in \"weekdays, by 06:00 Europe/Madrid\"";
  private static final Pattern WORD =
      Pattern.compile(
          "(?i)\\d[\\d:.]*(?: ?[ap]\\.?m\\b\\.?)?|[a-z_]+/[\\w/+-]+|(?:utc|gmt)[+-][\\d:]+|[a-z]+|[^\\s,;()\\[\\]]");
  private static final Pattern TIME =
      Pattern.compile("(\\d{1,2})(?:[:.](\\d\\d)(?::00)?)? ?(?:([ap])\\.?m\\.?)?");
  private static final Set<String> FILLERS = Set.of("every", "on", "and", "in", "time", ".");
  private static final Set<String> THROUGH = Set.of("-", "\u2013", "to", "through");

  private final Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
  private @Nullable DayOfWeek lastDay;
  private boolean inRange;
  private boolean startFollows;
  private @Nullable LocalTime start;
  private @Nullable LocalTime deadline;
  private @Nullable ZoneId zone;

  private ScheduleText() {}

  /** Throws {@link IllegalArgumentException}, with the cause, for a text that is not clear. */
  static Schedule parse(String text) {
    ScheduleText reader = new ScheduleText();
    WORD.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
        .results()
        .forEach(word -> reader.take(word.group()));
    if (reader.deadline == null) {
      throw new IllegalArgumentException("there is no deadline; write one " + EXAMPLE);
    } else if (reader.zone == null) {
      throw new IllegalArgumentException("there is no time zone; write one " + EXAMPLE);
    } else if (reader.inRange) {
      throw new IllegalArgumentException("a range of days needs its last day, as in mon-fri");
    }
    return new Schedule(
        reader.days.isEmpty() ? EnumSet.allOf(DayOfWeek.class) : reader.days,
        reader.start,
        reader.deadline,
        reader.zone);
  }

  private void take(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    switch (lower) {
      case "daily", "nightly", "day", "night" -> days.addAll(EnumSet.allOf(DayOfWeek.class));
      case "weekdays", "weekday" -> days.addAll(EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY));
      case "weekends", "weekend" -> days.addAll(EnumSet.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY));
      case "at", "from" -> startFollows = true;
      case "by", "before" -> startFollows = false;
      case "midnight" -> takeTime(LocalTime.MIDNIGHT);
      case "noon" -> takeTime(LocalTime.NOON);
      case "utc", "gmt", "z" -> takeZone(ZoneOffset.UTC);
      default -> takeOther(word, lower);
    }
  }

  private void takeOther(String word, String lower) {
    Optional<DayOfWeek> day =
        Stream.of(DayOfWeek.values())
            .filter(
                one ->
                    lower.length() >= 3
                        && (one.name() + "S").startsWith(word.toUpperCase(Locale.ROOT)))
            .findFirst();
    if (day.isPresent()) {
      for (DayOfWeek between = lastDay;
          inRange && between != null && between != day.get();
          between = between.plus(1)) {
        days.add(between);
      }
      days.add(day.get());
      lastDay = day.get();
      inRange = false;
    } else if (THROUGH.contains(lower) && lastDay != null) {
      inRange = true;
    } else if (Character.isDigit(word.charAt(0))) {
      takeTime(time(lower));
    } else if (word.contains("/")) {
      takeZone(
          ZoneId.getAvailableZoneIds().stream()
              .filter(word::equalsIgnoreCase)
              .map(ZoneId::of)
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          word + " is no time zone; use a name such as Europe/Madrid")));
    } else if (word.matches("[A-Z]{2,4}T|[A-Z]T|(?i)(utc|gmt)[+-].*")) {
      throw new IllegalArgumentException(
          word
              + " does not say what happens when the clocks change; use a name such as Europe/Madrid, or UTC");
    } else if (!FILLERS.contains(lower)) {
      throw new IllegalArgumentException(
          "\"" + word + "\" is no day, time or time zone; write it " + EXAMPLE);
    }
  }

  private static LocalTime time(String text) {
    Matcher time = TIME.matcher(text);
    if (time.matches() && (time.group(2) != null || time.group(3) != null)) {
      int hour = Integer.parseInt(time.group(1));
      int minute = time.group(2) == null ? 0 : Integer.parseInt(time.group(2));
      if (minute < 60 && (time.group(3) == null ? hour < 24 : hour >= 1 && hour <= 12)) {
        return LocalTime.of(
            time.group(3) == null ? hour : hour % 12 + (time.group(3).equals("p") ? 12 : 0),
            minute);
      }
    }
    throw new IllegalArgumentException(text + " is no time of day; write 06:00, 18:30 or 6am");
  }

  private void takeTime(LocalTime time) {
    if ((startFollows ? start : deadline) != null) {
      throw new IllegalArgumentException(
          "there are two "
              + (startFollows ? "start times" : "deadlines")
              + "; a pipeline is due once a day at most");
    } else if (startFollows) {
      start = time;
    } else {
      deadline = time;
    }
    startFollows = false;
  }

  private void takeZone(ZoneId named) {
    if (zone != null && !zone.equals(named)) {
      throw new IllegalArgumentException("there are two time zones");
    }
    zone = named;
  }
}
