package io.skewscope.agent.spark;

import io.skewscope.SparkListenerRecut;
import io.skewscope.agent.run.Component;
import io.skewscope.agent.run.Health;
import io.skewscope.agent.run.Inbox;
import io.skewscope.core.engine.tracker.Latest;
import io.skewscope.core.event.Declaration;
import io.skewscope.core.event.Event;
import io.skewscope.core.event.Event.ApplicationEnded;
import io.skewscope.core.event.Event.ApplicationStarted;
import io.skewscope.core.event.Event.DriverMetrics;
import io.skewscope.core.event.Event.ExecutorAdded;
import io.skewscope.core.event.Event.ExecutorRemoved;
import io.skewscope.core.event.Event.IllegibleSetStarted;
import io.skewscope.core.event.Event.JobEnded;
import io.skewscope.core.event.Event.JobStarted;
import io.skewscope.core.event.Event.OutcomeDeclared;
import io.skewscope.core.event.Event.PlanChanged;
import io.skewscope.core.event.Event.QueryStarted;
import io.skewscope.core.event.Event.StageCompleted;
import io.skewscope.core.event.Event.StageSubmitted;
import io.skewscope.core.event.JobProperties;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.RddNode;
import io.skewscope.core.event.Recut;
import io.skewscope.core.event.StageKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/**
 * Hands Spark's events over on the listener bus. Small ones are copied there, so that Spark's
 * objects can go; whatever takes longer is left for the engine's thread to translate.
 */
public final class EventIntake {
  private static final long STAGE_BYTES = 16_000;
  private static final long HEARTBEAT_BYTES = 64_000;
  private static final long RDD_BYTES = 500;
  private static final long PLAN_BYTES_PER_CHAR = 8;
  private static final int MAX_RUNNING_SETS = 100;

  private final Inbox inbox;
  private final Inspector inspector;
  private final Health health;
  private final TaskIntake tasks;
  private @Nullable QueryListener queries;
  private final Heartbeats heartbeats = new Heartbeats();

  /** Each waits for its end, which comes at once and has the statement itself. */
  private final Map<Long, IllegibleSetStarted> illegibleSets = new Latest<>(MAX_RUNNING_SETS);

  public EventIntake(Inbox inbox, Inspector inspector, Health health) {
    this.inbox = inbox;
    this.inspector = inspector;
    this.health = health;
    this.tasks = new TaskIntake(inbox);
  }

  public void accept(SparkListenerEvent event) {
    if (queries != null) {
      queries.stopWaiting();
    }
    if (event instanceof SparkListenerTaskEnd end) {
      tasks.ended(end);
    } else if (event instanceof SparkListenerTaskStart start) {
      tasks.started(start);
    } else if (event instanceof SparkListenerExecutorMetricsUpdate heartbeat) {
      // Skipping one loses nothing: the next has the same totals.
      if (inbox.hasRoomFor(HEARTBEAT_BYTES)) {
        inbox.add(HEARTBEAT_BYTES, () -> heartbeats.translate(heartbeat));
      }
    } else if (event instanceof SparkListenerStageSubmitted submission) {
      stageSubmitted(submission.stageInfo(), submission.properties());
    } else if (event instanceof SparkListenerStageCompleted completion) {
      stageCompleted(completion.stageInfo());
    } else if (event instanceof SparkListenerJobStart job) {
      Properties properties = job.properties();
      boolean partOfQuery =
          properties != null && properties.getProperty(JobProperties.EXECUTION_ID) != null;
      inbox.add(
          new JobStarted(job.jobId(), Scala.list(Integer.class, job, "stageIds"), partOfQuery));
    } else if (event instanceof SparkListenerJobEnd job) {
      inbox.add(
          new JobEnded(
              job.time(),
              job.jobId(),
              job.jobResult() instanceof JobFailed failed ? messageOf(failed.exception()) : null));
    } else if (event instanceof SparkListenerRecut told && told.recut instanceof Recut recut) {
      inbox.add(recut);
    } else if (!acceptApplicationEvent(event)
        && event.getClass().getName().startsWith("org.apache.spark.sql.")) {
      acceptQueryEvent(event);
    }
  }

  private boolean acceptApplicationEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerExecutorAdded executor) {
      inbox.add(
          new ExecutorAdded(
              executor.time(), executor.executorId(), executor.executorInfo().totalCores()));
    } else if (event instanceof SparkListenerExecutorRemoved executor) {
      inbox.add(new ExecutorRemoved(executor.time(), executor.executorId()));
    } else if (event instanceof SparkListenerApplicationStart start) {
      inbox.add(
          new ApplicationStarted(
              start.time(),
              Objects.requireNonNullElse(Scala.orNull(start.appId()), "unknown"),
              Scala.orNull(start.appAttemptId()),
              start.appName(),
              org.apache.spark.package$.MODULE$.SPARK_VERSION()));

    } else if (event instanceof SparkListenerApplicationEnd end) {
      inbox.add(new ApplicationEnded(end.time(), exitCodeOf(end)));
    } else {
      return false;
    }
    return true;
  }

  static String messageOf(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getName());
  }

  @SuppressWarnings("unchecked")
  private static int exitCodeOf(SparkListenerApplicationEnd end) {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3.")
        ? 0
        : (int) Scala.orElse((Option<Object>) Scala.call(end, "exitCode"), 0);
  }

  private void stageSubmitted(StageInfo info, @Nullable Properties properties) {
    StageKey key = new StageKey(info.stageId(), info.attemptNumber());
    long time = Scala.orElse(info.submissionTime(), System.currentTimeMillis());
    List<RDDInfo> rdds = Scala.list(RDDInfo.class, info, "rddInfos");
    tasks.expect(key.id(), rdds.size());
    inbox.add(
        STAGE_BYTES + RDD_BYTES * rdds.size(),
        () -> {
          health.attempt(Component.LISTENER, false, () -> heartbeats.expect(key, info));
          return new StageSubmitted(
              time, key, info.name(), info.numTasks(), nodesOf(rdds), relevant(properties), true);
        });
    inspector.inspect(
        key, rdds, properties == null ? null : properties.getProperty(JobProperties.EXECUTION_ID));
  }

  private void stageCompleted(StageInfo info) {
    StageKey key = new StageKey(info.stageId(), info.attemptNumber());
    // Copied here: the scheduler goes on adding to this map when late tasks end.
    OperatorCounts totals =
        health.attempt(
            Component.LISTENER,
            OperatorCounts.NONE,
            () ->
                Accumulables.totals(
                    Scala.toList(AccumulableInfo.class, info.accumulables().values())));
    StageCompleted end =
        new StageCompleted(
            Scala.orElse(info.completionTime(), System.currentTimeMillis()),
            key,
            Scala.orNull(info.failureReason()),
            totals);
    inbox.add(
        Inbox.SMALL,
        () -> {
          heartbeats.forget(key);
          return end;
        });
  }

  private void acceptQueryEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      queryStarted(start);
    } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate update) {
      planChanged(update.executionId(), update.sparkPlanInfo(), update.physicalPlanDescription());
    } else if (event instanceof SparkListenerDriverAccumUpdates updates) {
      inbox.offer(STAGE_BYTES, () -> new DriverMetrics(updates.executionId(), valuesOf(updates)));
    } else if (event instanceof SparkListenerSQLExecutionEnd end) {
      queryEnded(end);
    }
  }

  private void queryStarted(SparkListenerSQLExecutionStart start) {
    SparkPlanInfo plan = start.sparkPlanInfo();
    QueryStarted query =
        new QueryStarted(
            start.time(),
            start.executionId(),
            Objects.requireNonNullElse(start.description(), ""),
            Objects.requireNonNullElse(start.details(), ""),
            Scala.toMap(String.class, String.class, start.modifiedConfigs()),
            null);
    Event event =
        plan != null && Declaration.PLAN_NODE.equals(plan.nodeName())
            ? Declaration.eventOf(query, start.physicalPlanDescription())
            : query;
    if (event instanceof IllegibleSetStarted set) {
      illegibleSets.put(start.executionId(), set);
    } else {
      addStart(event);
    }
    if (event instanceof QueryStarted) {
      queries().started(start.executionId());
      planChanged(start.executionId(), plan, start.physicalPlanDescription());
    }
  }

  private void queryEnded(SparkListenerSQLExecutionEnd end) {
    IllegibleSetStarted set = illegibleSets.remove(end.executionId());
    if (set != null) {
      addStart(health.attempt(Component.LISTENER, set, () -> readFromCommand(set, end)));
    }
    queries().ending(end);
  }

  private static Event readFromCommand(IllegibleSetStarted set, SparkListenerSQLExecutionEnd end) {
    if (end.qe() == null || !(end.qe().logical() instanceof SetCommand command)) {
      return set;
    }
    Tuple2<String, Option<String>> setting = Scala.orNull(command.kv());
    return setting == null || setting._2().isEmpty()
        ? set.query()
        : Declaration.eventOf(set.query(), setting._1(), setting._2().get());
  }

  private void addStart(Event start) {
    inbox.add(start);
    if (start instanceof OutcomeDeclared) {
      inbox.wake();
    }
  }

  /** Made late, since an application without Spark SQL does not have its interface. */
  private QueryListener queries() {
    if (queries == null) {
      queries = new QueryListener(inbox, health);
    }
    return queries;
  }

  private void planChanged(long executionId, @Nullable SparkPlanInfo plan, @Nullable String text) {
    long weight = STAGE_BYTES + (text == null ? 0 : PLAN_BYTES_PER_CHAR * text.length());
    if (!inbox.hasRoomFor(weight)) {
      inbox.countDropped();
    } else if (plan != null) {
      inbox.add(weight, () -> new PlanChanged(executionId, Plans.copy(plan)));
    }
  }

  private static OperatorCounts valuesOf(SparkListenerDriverAccumUpdates updates) {
    OperatorCounts.Builder values = new OperatorCounts.Builder();
    for (Object item : Scala.list(Object.class, updates, "accumUpdates")) {
      Tuple2<?, ?> update = (Tuple2<?, ?>) item;
      values.add(((Number) update._1()).longValue(), ((Number) update._2()).longValue());
    }
    return values.build();
  }

  private static List<RddNode> nodesOf(List<RDDInfo> rdds) {
    List<RddNode> nodes = new ArrayList<>();
    for (RDDInfo rdd : rdds) {
      nodes.add(
          new RddNode(
              rdd.id(),
              rdd.name(),
              rdd.scope().isDefined() ? rdd.scope().get().name() : "",
              rdd.numPartitions(),
              Scala.list(Integer.class, rdd, "parentIds"),
              rdd.isBarrier()));
    }
    return nodes;
  }

  private static Map<String, String> relevant(@Nullable Properties properties) {
    Map<String, String> relevant = new HashMap<>();
    if (properties != null) {
      properties.forEach(
          (key, value) -> {
            if (key instanceof String name
                && JobProperties.matters(name)
                && value instanceof String text) {
              relevant.put(name, text);
            }
          });
    }
    return relevant;
  }
}
