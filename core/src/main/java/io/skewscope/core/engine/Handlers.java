package io.skewscope.core.engine;

import io.skewscope.core.event.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Passes each event to the handler of its class. With a chain of instanceof tests, Java's
 * optimising compiler inlines every handler into one huge method, and compiling that costs the
 * driver CPU time.
 */
final class Handlers {
  private final Map<Class<?>, Consumer<? extends Event>> byClass = new HashMap<>();

  <T extends Event> void on(Class<T> type, Consumer<T> handler) {
    byClass.put(type, handler);
  }

  @SuppressWarnings("unchecked") // Each handler is stored under the class that it takes.
  void accept(Event event) {
    Consumer<Event> handler = (Consumer<Event>) byClass.get(event.getClass());
    if (handler == null) {
      throw new IllegalArgumentException("nothing handles " + event.getClass().getSimpleName());
    }
    handler.accept(event);
  }
}
