package io.skewscope.cli.rules;

import static java.util.stream.Collectors.joining;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Set;
import java.util.StringJoiner;

/**
 * One wall-clock time of one zone, in PromQL, which knows only UTC. The zone's offsets are written
 * out for the years ahead, each worked out as the agent works its deadlines out.
 */
record DailyClock(LocalTime time, ZoneId zone) {
  static final int YEARS = 10;

  /** How long after the time it stays in view. */
  private static final int WINDOW_SECONDS = 12 * 3600;

  /** The offset changes between two windows, so that neither is cut or opened again. */
  private static final int SWITCH_SECONDS = 15 * 3600;

  private static final int DAY_SECONDS = 86_400;

  String name() {
    return time + " " + zone;
  }

  /** Gives the clock's latest occurrence, in epoch seconds, for as long as that is in view. */
  String occurrence() {
    String sinceUtcMidnight = "scalar(skewscope:clock_seconds{clock=\"" + name() + "\"})";
    String latest =
        "floor(vector((time() - %1$s) / %2$d)) * %2$d + %1$s"
            .formatted(sinceUtcMidnight, DAY_SECONDS);
    return "(" + latest + ") > time() - " + WINDOW_SECONDS;
  }

  /** Gives the time as seconds from the UTC midnight of its local date; it may be negative. */
  String secondsFromUtcMidnight(LocalDate today) {
    StringJoiner pieces = new StringJoiner("\nor ");
    LocalDate day = today.minusDays(2);
    for (LocalDate next = day.plusDays(1);
        next.isBefore(today.plusYears(YEARS));
        day = next, next = next.plusDays(1)) {
      if (secondsOn(next) != secondsOn(day)) {
        pieces.add(
            "(vector(%d) and vector(time()) < %d)"
                .formatted(
                    secondsOn(day),
                    day.toEpochDay() * DAY_SECONDS + secondsOn(day) + SWITCH_SECONDS));
      }
    }
    return pieces.add("vector(" + secondsOn(day) + ")").toString();
  }

  private long secondsOn(LocalDate day) {
    return ZonedDateTime.of(day, time, zone).toEpochSecond() - day.toEpochDay() * DAY_SECONDS;
  }

  /** Gives the occurrence in view if its local date, less these days, is one of the weekdays. */
  String onDays(Set<DayOfWeek> days, int daysEarlier) {
    String selector = "{clock=\"" + name() + "\"}";
    if (days.size() == DayOfWeek.values().length) {
      return "skewscope:clock_time" + selector;
    }
    String weekday =
        "day_of_week(skewscope:clock_time%1$s - skewscope:clock_seconds%1$s)".formatted(selector);
    String wanted =
        days.stream()
            .map(day -> weekday + " == " + day.plus(daysEarlier).getValue() % 7)
            .collect(joining(" or "));
    return "skewscope:clock_time" + selector + " and (" + wanted + ")";
  }
}
