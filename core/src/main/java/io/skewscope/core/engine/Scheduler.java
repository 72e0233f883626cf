package io.skewscope.core.engine;

/** What Spark itself can tell of work whose end may have been lost. */
public interface Scheduler {
  /** A log cannot be asked, so there a query that has long been idle counts as over. */
  Scheduler OF_A_LOG = new Fixed(true);

  /** While events are late, whatever Spark has let go of may still have its end on the way. */
  Scheduler NOT_ASKED = new Fixed(false);

  /** Whether it has let go of this stage, as it does when the stage's jobs are over. */
  boolean hasForgottenStage(int stageId);

  boolean hasForgottenQuery(long executionId);

  /** Has forgotten no stage, and every query or none. */
  record Fixed(boolean queriesForgotten) implements Scheduler {
    @Override
    public boolean hasForgottenStage(int stageId) {
      return false;
    }

    @Override
    public boolean hasForgottenQuery(long executionId) {
      return queriesForgotten;
    }
  }
}
