package io.skewscope.agent.run;

/** What the engine's thread needs to know of Spark's listener bus. */
public interface Bus {
  /** Whether every event posted so far has reached the inbox. */
  boolean isDrained();

  /** Whether the SparkContext has stopped. */
  boolean isStopped();

  /** Whether the scheduler has let go of this stage, as it does when its jobs are over. */
  boolean hasForgotten(int stageId);

  /** How many events Spark has dropped in all. */
  long droppedEvents();
}
