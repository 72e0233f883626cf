package io.skewscope.core.align;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.skewscope.core.event.StageKey;
import io.skewscope.core.report.Finding;
import io.skewscope.core.report.Kind;
import io.skewscope.core.report.Quantiles;
import io.skewscope.core.report.StageRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a forecast or a comparison needs of one stage attempt.
 *
 * @param start milliseconds from its application's start, as is {@code end}
 * @param volume the bytes that it read or, where it read none, the records
 */
public record PastStage(
    int id,
    int attempt,
    StageIdentity identity,
    @Nullable Long executionId,
    long start,
    long end,
    int plannedTasks,
    Quantiles seconds,
    Quantiles shuffleBytes,
    double volume,
    StageFigures figures,
    Set<Kind> findings) {

  /**
   * These rows in the order of their submission.
   *
   * @param slots the run's, for a report that does not have each stage's
   */
  public static List<PastStage> allOf(
      List<StageRow> rows, long applicationStart, int slots, List<Finding> findings) {
    Map<Integer, List<Finding>> byStage =
        findings.stream()
            .collect(
                groupingBy(finding -> Objects.requireNonNullElse(finding.source().stageId(), -1)));
    List<StageRow> inOrder =
        rows.stream().sorted(Comparator.comparing(StageRow::submittedAt)).toList();

    double[] walls = wallShares(inOrder);
    List<PastStage> stages = new ArrayList<>();
    for (int i = 0; i < inOrder.size(); i++) {
      StageRow row = inOrder.get(i);
      List<Finding> own = byStage.getOrDefault(row.stageId(), List.of());
      stages.add(
          new PastStage(
              row.stageId(),
              row.attempt(),
              StageIdentity.of(row),
              row.executionId(),
              row.submittedAt().toEpochMilli() - applicationStart,
              row.endMillis() - applicationStart,
              row.counts().plannedTasks(),
              row.metrics().taskTimeSeconds(),
              row.metrics().shuffleReadBytes(),
              volumeOf(row),
              StageFigures.of(
                  row, walls[i], slots, own.stream().map(Finding::reason).collect(toSet())),
              own.stream().map(Finding::kind).collect(toSet())));
    }
    return List.copyOf(stages);
  }

  /** Each moment is shared among the stages that ran in it, as they used the slots. */
  private static double[] wallShares(List<StageRow> rows) {
    record Edge(long time, int stage, boolean starts) {}
    List<Edge> edges = new ArrayList<>();
    double[] weights = new double[rows.size()];
    for (int i = 0; i < rows.size(); i++) {
      StageRow row = rows.get(i);
      weights[i] =
          Math.max(1e-3, row.metrics().taskTimeSeconds().sum() / Math.max(1e-3, row.seconds()));
      edges.add(new Edge(row.submittedAt().toEpochMilli(), i, true));
      edges.add(new Edge(row.endMillis(), i, false));
    }
    edges.sort(Comparator.comparingLong(Edge::time));
    double[] shares = new double[rows.size()];
    double secondsPerWeight = 0;
    double weight = 0;
    long time = 0;
    for (Edge edge : edges) {
      secondsPerWeight += weight > 1e-6 ? (edge.time() - time) / 1000.0 / weight : 0;
      time = edge.time();
      double own = edge.starts() ? -weights[edge.stage()] : weights[edge.stage()];
      shares[edge.stage()] += own * secondsPerWeight;
      weight -= own;
    }
    return shares;
  }

  /** Of the tasks that have finished. */
  public static double volumeOf(StageRow row) {
    double bytes = row.metrics().shuffleReadBytes().sum() + row.metrics().inputBytes().sum();
    return bytes > 0 ? bytes : row.metrics().inputRecords().sum();
  }

  public StageKey key() {
    return new StageKey(id, attempt);
  }

  public String fingerprint() {
    return identity.fingerprint();
  }

  /** Whether AQE or the extension split skew in it. */
  public boolean split() {
    return findings.contains(Kind.HANDLED_SKEW);
  }

  /** Whether it had a hot task. */
  public boolean hot() {
    return findings.contains(Kind.UNHANDLED_SKEW);
  }
}
