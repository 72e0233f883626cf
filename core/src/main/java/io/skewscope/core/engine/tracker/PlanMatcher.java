package io.skewscope.core.engine.tracker;

import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.event.ShuffleRead;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.plan.StagePlan;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a stage's part of the plan, and looks again when there is more to go by. */
final class PlanMatcher {
  private static final int MAX_METRICS = 4096;
  private static final Comparator<StagePlan> WORST_FIRST =
      Comparator.comparing(StagePlan::complete).thenComparing(plan -> plan.operators().size());

  private final Set<String> scopes;
  private final Supplier<List<QueryTracker>> candidates;
  private final Set<Long> metricIds = new HashSet<>();
  private @Nullable StagePlan match;
  private int idsMatched = -1;
  private long versionMatched = -1;

  /** The stage's own query comes first; under foreachBatch its operators belong to an outer one. */
  PlanMatcher(Set<String> scopes, Supplier<List<QueryTracker>> candidates) {
    this.scopes = scopes;
    this.candidates = candidates;
  }

  void saw(long metricId) {
    if (metricId != ShuffleRead.NO_METRIC && metricIds.size() < MAX_METRICS) {
      metricIds.add(metricId);
    }
  }

  void saw(OperatorCounts counts) {
    for (int i = 0; i < counts.size(); i++) {
      saw(counts.id(i));
    }
  }

  @Nullable StagePlan match() {
    if (idsMatched == metricIds.size() && match != null && match.complete()) {
      return match;
    }
    List<QueryTracker> queries = candidates.get();
    long version = 0;
    for (QueryTracker query : queries) {
      version += query.planVersion();
    }
    if (idsMatched != metricIds.size() || versionMatched != version) {
      idsMatched = metricIds.size();
      versionMatched = version;
      StagePlan best =
          bestIn(metricIds.isEmpty() && queries.size() > 1 ? queries.subList(0, 1) : queries);
      if (best != null) {
        match = best;
      }
    }
    return match;
  }

  private @Nullable StagePlan bestIn(List<QueryTracker> queries) {
    StagePlan best = null;
    for (QueryTracker query : queries) {
      Plan plan = query.plan();
      StagePlan found = plan == null ? null : StagePlan.match(plan, metricIds, scopes);
      if (found != null && (best == null || WORST_FIRST.compare(found, best) > 0)) {
        best = found;
      }
    }
    return best;
  }
}
