package io.skewscope.agent.run;

import io.skewscope.core.engine.Scheduler;

/** What the engine's thread needs to know of Spark's listener bus. */
public interface Bus extends Scheduler {
  /** Whether every event posted so far has reached the inbox. */
  boolean isDrained();

  /** Whether the SparkContext has stopped. */
  boolean isStopped();

  /** How many events Spark has dropped in all. */
  long droppedEvents();
}
