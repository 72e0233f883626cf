package io.skewscope.agent.spark;

import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.core.engine.QueryInspected;
import io.skewscope.core.event.Event.QueryEnded;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.jspecify.annotations.Nullable;

/**
 * The agent's QueryExecutionListener. It registers itself with each SparkSession whose queries it
 * sees, so it needs no setting. Spark calls it on the agent's own listener queue, just after the
 * event that ends an execution.
 */
final class QueryListener implements QueryExecutionListener {
  /** A guess at what a query's trees keep alive while they wait. */
  private static final long QUERY_BYTES = 100_000;

  private final Inbox inbox;
  private final Health health;

  /** The end for which Spark is about to call, since the call has neither its id nor its time. */
  private @Nullable SparkListenerSQLExecutionEnd awaited;

  /**
   * The latest query that the engine has. Given it again, the engine would parse its plan again.
   */
  private long handedOver = -1;

  QueryListener(Inbox inbox, Health health) {
    this.inbox = inbox;
    this.health = health;
  }

  /** Lets the engine ask about the query while it runs. If the bus lags, it is over by now. */
  void started(long executionId) {
    QueryExecution execution = SQLExecution.getQueryExecution(executionId);
    if (execution != null) {
      handOver(executionId, execution);
    }
  }

  private void handOver(long executionId, QueryExecution execution) {
    if (executionId != handedOver && inbox.hasRoomFor(QUERY_BYTES)) {
      handedOver = executionId;
      inbox.add(
          QUERY_BYTES, () -> new QueryInspected(executionId, new CatalystQuery(execution, health)));
    }
  }

  void ending(SparkListenerSQLExecutionEnd end) {
    awaited = end;
    // Spark calls no listener for an execution without a name, such as a micro-batch.
    if (end.executionName().isEmpty()
        || end.qe() == null
        || !health.attempt(Component.QUERY, false, () -> wasRegisteredWith(end.qe()))) {
      stopWaiting();
    }
  }

  /** Registers it if not. Spark may then call it only from the session's next query on. */
  private boolean wasRegisteredWith(QueryExecution execution) {
    Object session = Scala.call(execution, "sparkSession");
    Object listeners = Scala.call(session, "listenerManager");
    if (List.of((Object[]) Scala.call(listeners, "listListeners")).contains(this)) {
      return true;
    }
    try {
      Scala.call(listeners, "register", this);
    } catch (IllegalStateException refused) {
      // The bus still delivers its last events after it has stopped taking listeners.
      if (!((SparkContext) Scala.call(session, "sparkContext")).isStopped()) {
        throw refused;
      }
    }
    return false;
  }

  /** Call it before any other event, in case the job has taken its listeners away meanwhile. */
  void stopWaiting() {
    SparkListenerSQLExecutionEnd end = awaited;
    if (end != null) {
      // Typed as Exception in some versions and as Throwable in others.
      Throwable failure = (Throwable) Scala.orNull((scala.Option<?>) end.executionFailure());
      end(failure == null ? end.qe() : null, failure);
    }
  }

  @Override
  public void onSuccess(String action, QueryExecution execution, long durationNanos) {
    try {
      end(execution, null);
    } catch (Throwable fault) {
      health.fault(Component.LISTENER, fault);
    }
  }

  @Override
  public void onFailure(String action, QueryExecution execution, Exception failure) {
    try {
      end(null, failure);
    } catch (Throwable fault) {
      health.fault(Component.LISTENER, fault);
    }
  }

  /**
   * The rules for files need the finished query, which may have been over too soon to be looked up.
   */
  private void end(@Nullable QueryExecution finished, @Nullable Throwable failure) {
    SparkListenerSQLExecutionEnd end = awaited;
    if (end == null) {
      return;
    } else if (finished != null) {
      handOver(end.executionId(), finished);
    }
    inbox.add(
        new QueryEnded(
            end.time(),
            end.executionId(),
            failure == null ? null : EventIntake.messageOf(failure)));
    awaited = null;
  }
}
