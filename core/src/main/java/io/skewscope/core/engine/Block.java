package io.skewscope.core.engine;

import io.skewscope.core.event.Event;
import io.skewscope.core.report.Account;
import io.skewscope.core.report.Excerpt;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Report;
import io.skewscope.core.report.TimeSpent;
import java.util.List;
import java.util.stream.Stream;

/**
 * A part of a run, such as a notebook's cell, which begins when the engine accepts it. It has a
 * ledger of its own, so that its findings tell only of its own occurrences.
 */
public final class Block implements Event {
  private final Findings own = new Findings();
  private long since;
  private Excerpt before = Excerpt.NOTHING;

  void begin(long now, Excerpt soFar) {
    since = now;
    before = soFar;
  }

  void add(Finding occurrence) {
    if (isOwn(occurrence)) {
      own.add(occurrence);
    }
  }

  private boolean isOwn(Finding occurrence) {
    return occurrence.tally().detectedAt().toEpochMilli() >= since;
  }

  Excerpt excerpt(Report whole, List<Finding> unsettled) {
    Excerpt all = Excerpt.of(whole);
    Stream<TimeSpent> earlier =
        before.time().stream().map(line -> new TimeSpent(line.cause(), -line.seconds()));
    List<Finding> findings = own.with(unsettled.stream().filter(this::isOwn).toList());
    return new Excerpt(
        Account.of(Stream.concat(all.time().stream(), earlier)).time().stream()
            .filter(line -> line.seconds() >= 0.001)
            .toList(),
        FixFitter.fit(findings, whole.stages(), false),
        all.stages() - before.stages(),
        all.failedQueries() - before.failedQueries(),
        all.eventsLost() - before.eventsLost(),
        all.problems());
  }
}
