package io.skewscope.core.engine;

import static java.util.Objects.requireNonNull;

import io.skewscope.core.config.Redactor;
import io.skewscope.core.engine.tracker.QueryTracker;
import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.plan.Node;
import io.skewscope.core.plan.Operator;
import io.skewscope.core.plan.OperatorKind;
import io.skewscope.core.plan.Plan;
import io.skewscope.core.report.OperatorRow;
import io.skewscope.core.report.QueryRow;
import io.skewscope.core.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a query's operators with their figures and stages, for the picture of its plan. */
final class OperatorRows {
  /** Each fork nests the picture deeper, and a browser follows only some hundred levels. */
  private static final int MAX_FORKS_FROM_CENTRE = 50;

  private static final int MAX_TEXT_CHARS = 200;

  private record Visit(Operator operator, int forks) {}

  private record Time(long millis, String covers) {}

  private final QueryTracker query;
  private final Plan plan;
  private final Redactor redactor;
  private final Map<Operator, Integer> stageByTop = new HashMap<>();

  private OperatorRows(QueryTracker query, Plan plan, Redactor redactor) {
    this.query = query;
    this.plan = plan;
    this.redactor = redactor;
  }

  /**
   * The row with its operators.
   *
   * @param centre the id of the operator round which a huge plan is cut
   */
  static QueryRow addTo(
      QueryRow row, QueryTracker query, Redactor redactor, @Nullable String centre) {
    Plan plan = query.plan();
    if (plan == null || plan.operators().isEmpty()) {
      return row;
    }
    List<OperatorRow> rows = new OperatorRows(query, plan, redactor).list(centre);
    return row.with(rows, plan.operators().size() - rows.size());
  }

  private List<OperatorRow> list(@Nullable String centre) {
    Map<String, Integer> unfinished = query.unfinishedStages();
    Map<Operator, Operator> tops = new HashMap<>();
    for (Operator operator : plan.operators()) {
      Operator parent = operator.parent();
      Operator above = parent == null ? null : requireNonNull(tops.get(parent));
      Operator top = above == null || operator.kind().isBoundary() ? operator : above;
      tops.put(operator, top);
      noteStages(operator, top, above, unfinished.get(operator.id()));
    }
    Set<Operator> kept = round(centre);
    Map<Operator, Integer> depths = new HashMap<>();
    List<OperatorRow> rows = new ArrayList<>();
    for (Operator operator : plan.operators()) {
      if (kept.contains(operator)) {
        int depth = depths.getOrDefault(operator.parent(), -1) + 1;
        depths.put(operator, depth);
        rows.add(rowOf(operator, depth, stageByTop.get(tops.get(operator))));
      }
    }
    return List.copyOf(rows);
  }

  /** A shuffle is drawn in the stage that writes it, though the one above counts what is read. */
  private void noteStages(
      Operator operator, Operator top, @Nullable Operator above, @Nullable Integer unfinished) {
    Operator reader = operator.kind().isBoundary() ? above : top;
    if (unfinished != null) {
      stageByTop.put(reader == null ? top : reader, unfinished);
    }
    if (operator.kind() == OperatorKind.EXCHANGE) {
      noteStage(top, operator, OperatorCounts.DATA_SIZE);
      noteStage(reader, operator, OperatorCounts.RECORDS_READ);
    } else {
      noteStage(reader, operator, OperatorCounts.OUTPUT_ROWS);
    }
  }

  private void noteStage(@Nullable Operator top, Operator operator, String metric) {
    Integer stageId = query.stageOf(operator.metrics().get(metric));
    if (top != null && stageId != null) {
      stageByTop.putIfAbsent(top, stageId);
    }
  }

  /** The operators nearest to the centre, which is the root if there is no such operator. */
  private Set<Operator> round(@Nullable String centre) {
    List<Operator> all = plan.operators();
    Map<Operator, List<Operator>> neighbours = new HashMap<>();
    for (Operator operator : all) {
      List<Operator> own = neighbours.computeIfAbsent(operator, any -> new ArrayList<>());
      if (operator.parent() != null) {
        own.add(operator.parent());
        requireNonNull(neighbours.get(operator.parent())).add(operator);
      }
    }
    Operator start =
        all.stream()
            .filter(one -> centre != null && centre.equals(one.id()))
            .findFirst()
            .orElse(all.get(0));
    Set<Operator> kept = new HashSet<>();
    Deque<Visit> pending = new ArrayDeque<>(List.of(new Visit(start, 0)));
    while (!pending.isEmpty() && kept.size() < OperatorRow.MAX_OF_A_PLAN) {
      Visit visit = pending.remove();
      if (kept.add(visit.operator()) && visit.forks() < MAX_FORKS_FROM_CENTRE) {
        List<Operator> next = requireNonNull(neighbours.get(visit.operator()));
        next.forEach(one -> pending.add(new Visit(one, visit.forks() + (next.size() > 2 ? 1 : 0))));
      }
    }
    return kept;
  }

  private OperatorRow rowOf(Operator operator, int depth, @Nullable Integer stageId) {
    String table =
        switch (operator.kind()) {
          case SCAN -> operator.publishedReads().stream().findFirst().orElse(null);
          case WRITE -> plan.writes();
          default -> null;
        };
    Optional<Time> time = timeOf(operator);
    String name = operator.name();
    return new OperatorRow(
        operator.id(),
        depth,
        shown(name),
        table != null && name.endsWith(table) ? shown(name.replaceFirst(" \\S+$", "")) : null,
        operator.kind().isBoundary(),
        stageId,
        noteOf(operator),
        table == null ? null : shown(table),
        first(operator, OperatorCounts.RECORDS_WRITTEN, OperatorCounts.OUTPUT_ROWS),
        first(
            operator,
            OperatorCounts.BYTES_WRITTEN,
            OperatorCounts.FILE_BYTES_READ,
            OperatorCounts.FILE_BYTES_WRITTEN,
            OperatorCounts.DATA_SIZE),
        time.map(one -> one.millis() / 1000.0).orElse(null),
        time.map(Time::covers).orElse(null));
  }

  private String shown(String text) {
    return Words.abridge(redactor.redact(text), MAX_TEXT_CHARS);
  }

  private @Nullable String noteOf(Operator operator) {
    if (operator.kind().isJoin() && operator.publishedNode() instanceof Node.Join join) {
      return Words.of(join.type()).replace('_', ' ');
    } else if (operator.isRead(query::isRecut)) {
      return "cut by the extension";
    } else if (operator.isRead(Operator.Reader::split)) {
      return "split by AQE";
    }
    return operator.isRead(Operator.Reader::coalesced) ? "coalesced by AQE" : null;
  }

  private @Nullable Long first(Operator operator, String... metrics) {
    return Stream.of(metrics)
        .map(metric -> operator.total(metric, query.totals()))
        .filter(total -> total > 0)
        .findFirst()
        .orElse(null);
  }

  private Optional<Time> timeOf(Operator operator) {
    Time writing =
        new Time(operator.total(OperatorCounts.WRITE_NANOS, query.totals()) / 1_000_000, "writing");
    return Stream.concat(
            Stream.of(writing),
            OperatorCounts.MILLIS.entrySet().stream()
                .map(
                    metric ->
                        new Time(
                            operator.total(metric.getKey(), query.totals()), metric.getValue())))
        .filter(time -> time.millis() > 0 && operator.isSparks())
        .max(Comparator.comparingLong(Time::millis).thenComparing(Time::covers));
  }
}
