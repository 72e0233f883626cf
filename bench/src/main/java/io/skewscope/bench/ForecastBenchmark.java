package io.skewscope.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.cli.backtest.Backtest;
import io.skewscope.cli.backtest.PastEvents;
import io.skewscope.cli.backtest.Scorecard;
import io.skewscope.core.config.policy.Policy;
import io.skewscope.core.engine.HistoryLoaded;
import io.skewscope.core.event.Event;
import io.skewscope.logs.source.LogException;
import io.skewscope.testjobs.Recording;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Replays the recorded nights of {@code bench/nights}, and scores the forecast on them. */
public final class ForecastBenchmark {
  /** The runs are seconds long, and so are their longest stages. */
  private static final double MIN_STAGE_SECONDS = 1;

  private ForecastBenchmark() {}

  /** Takes the folder of one half. */
  public static void main(String[] arguments)
      throws IOException, LogException, InterruptedException {
    Backtest backtest = new Backtest(Map.of(), Policy.NONE);
    try (Stream<Path> files = Files.list(Path.of(arguments[0]))) {
      for (Path file : files.sorted().toList()) {
        List<Event> events = Recording.read(file);
        backtest.add(
            asRecorded(events.subList(1, events.size())), ((Recording.Night) events.get(0)).from());
      }
    }
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    for (boolean withHistory : List.of(true, false)) {
      Scorecard scorecard =
          new Scorecard(
              backtest.trials(
                  withHistory,
                  unreadable -> {
                    throw new IllegalStateException(unreadable);
                  }),
              out);
      scorecard.printErrors(MIN_STAGE_SECONDS);
      scorecard.printWarnings();
      out.println();
    }
  }

  /** With the live agent's own ticks, so that no heartbeat comes before its time. */
  static PastEvents asRecorded(List<Event> events) {
    return (engine, history, tickMillis, observer) -> {
      for (Event event : events) {
        if (event instanceof Recording.Tick tick) {
          engine.tick(tick.time());
          observer.accept(engine);
        } else {
          engine.accept(event);
        }
        if (event instanceof Event.ApplicationStarted) {
          engine.accept(new HistoryLoaded(history));
        }
      }
    };
  }
}
