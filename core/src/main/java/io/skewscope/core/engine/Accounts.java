package io.skewscope.core.engine;

import io.skewscope.core.forecast.Forecast;
import io.skewscope.core.history.History;
import io.skewscope.core.settings.SlaSettings;
import io.skewscope.core.stage.JobContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The accounts of an application: of all its work, of its own pipeline's, and of each guest's. A
 * guest is a pipeline that a query or job has set for itself.
 */
final class Accounts {
  private static final int MAX_GUESTS = 256;

  private final Account whole = new Account(null);
  private final Account own = new Account(whole);
  private final Map<String, Account> guests = new LinkedHashMap<>();
  private final Consumer<String> warn;
  private boolean mayPage = true;

  Accounts(Consumer<String> warn) {
    this.warn = warn;
  }

  Account whole() {
    return whole;
  }

  Account own() {
    return own;
  }

  Map<String, Account> guests() {
    return guests;
  }

  Account of(JobContext context) {
    if (!context.guest()) {
      return own;
    } else if (guests.size() == MAX_GUESTS && !guests.containsKey(context.pipeline())) {
      warn.accept(
          "Queries have set over %d pipelines. Further ones count as the application's own."
              .formatted(MAX_GUESTS));
      return own;
    }
    return guests.computeIfAbsent(
        context.pipeline(),
        name -> {
          Account guest = new Account(whole);
          guest.sla().configure(SlaSettings.read(Map.of(), warn), 0, mayPage);
          return guest;
        });
  }

  /** The application's own deadline and history are no guest's. */
  void watch(SlaSettings settings, long applicationStart, boolean pages) {
    mayPage = pages;
    whole.sla().configure(settings, applicationStart, pages);
    own.sla().configure(settings, applicationStart, pages);
  }

  void learn(History history) {
    whole.sla().learn(history);
    own.sla().learn(history);
  }

  void update(long now, Forecast forecast) {
    whole.sla().update(now, forecast);
    own.sla().update(now, forecast);
    Forecast ofQueries =
        new Forecast(null, forecast.queries(), forecast.stages(), forecast.evenFinishes());
    guests.values().forEach(guest -> guest.sla().update(now, ofQueries));
  }
}
