package io.skewscope;

import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/**
 * Tells listeners and the event log what the extension made of a stage.
 *
 * <p>A History Server that has the jar reads this event back, and gives up on the log if it cannot.
 * So this class loads on any Java, and its field takes any JSON.
 */
public final class SparkListenerRecut implements SparkListenerEvent {
  public @Nullable Object recut;
}
