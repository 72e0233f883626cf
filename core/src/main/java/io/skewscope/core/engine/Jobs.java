package io.skewscope.core.engine;

import io.skewscope.core.event.Event.JobEnded;
import io.skewscope.core.event.Event.JobStarted;
import io.skewscope.core.report.State;
import io.skewscope.core.track.Latest;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** The open jobs, and whether the application's last piece of work failed. */
final class Jobs {
  private static final int MAX_OPEN = 10_000;
  private static final int MAX_REMEMBERED = 1000;

  private final Map<Integer, JobStarted> open = new Latest<>(MAX_OPEN);
  private final Set<Integer> over = Latest.set(MAX_REMEMBERED);
  private boolean lastFailed;

  void start(JobStarted job) {
    if (!over.contains(job.jobId())) {
      open.put(job.jobId(), job);
    }
  }

  /** Returns a test for the stages that only this job needed. */
  IntPredicate end(JobEnded end) {
    JobStarted job = open.remove(end.jobId());
    // AQE cancels jobs of queries that go on to succeed, so a query's own end speaks for its jobs.
    if (over.add(end.jobId()) && (job == null || !job.partOfQuery())) {
      lastFailed = end.failed();
    }
    return stageId ->
        job != null
            && job.stageIds().contains(stageId)
            && open.values().stream().noneMatch(other -> other.stageIds().contains(stageId));
  }

  void queryEnded(boolean failed) {
    lastFailed = failed;
  }

  /**
   * How the application has ended. With events lost, an open job or query may be one whose end is
   * missing. A finished query may leave a job running that it no longer needed.
   */
  State outcome(boolean eventsLost, Queries queries) {
    if (lastFailed) {
      return State.FAILED;
    }
    boolean cutOff =
        open.values().stream().anyMatch(job -> queries.anyOpen() || !job.partOfQuery());
    if (eventsLost && (cutOff || queries.anyEndMissing())) {
      return State.UNKNOWN;
    }
    return cutOff ? State.FAILED : State.SUCCEEDED;
  }
}
