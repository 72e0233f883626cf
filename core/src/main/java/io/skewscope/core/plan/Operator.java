package io.skewscope.core.plan;

import io.skewscope.core.event.OperatorCounts;
import io.skewscope.core.plan.LiveQuery.Description;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan node that does work, linked both ways, with the wrappers round it left out. The abstract
 * methods tell what the plan that Spark publishes says of it, which is the same live and in a log.
 */
public abstract class Operator {
  private static final int MAX_READS = 10;

  /** The AQE node through which an exchange is read. */
  public record Reader(
      String description,
      Map<String, Long> metrics,
      boolean coalesced,
      boolean split,
      boolean local) {}

  /**
   * What the wrappers round it say.
   *
   * @param adaptive whether AQE runs this part of the plan
   */
  public record Wrappers(@Nullable Reader reader, String codegenStage, boolean adaptive) {}

  private final OperatorKind kind;
  private final Wrappers wrappers;
  private final @Nullable Operator parent;
  private final LiveQuery live;
  private final List<Operator> children = new ArrayList<>(2);
  private @Nullable Node publishedNode;
  private @Nullable Description description;

  /** Makes it the parent's next input, unless it is a subquery. */
  protected Operator(
      OperatorKind kind, Wrappers wrappers, @Nullable Operator parent, LiveQuery live) {
    this.kind = kind;
    this.wrappers = wrappers;
    this.parent = parent;
    this.live = live;
    if (parent != null && kind != OperatorKind.SUBQUERY) {
      parent.children.add(this);
    }
  }

  /**
   * The same in each version of its query's plan: its first accumulator or, without one, how far it
   * lies above an operator that has one.
   */
  public @Nullable String id() {
    Operator below = this;
    int steps = 0;
    for (; below.metrics().isEmpty() && !below.children.isEmpty(); steps++) {
      below = below.children.get(0);
    }
    return below.metrics().isEmpty()
        ? null
        : Collections.min(below.metrics().values()) + (steps == 0 ? "" : "+" + steps);
  }

  public OperatorKind kind() {
    return kind;
  }

  /** Its name alone, such as {@code SortMergeJoin} or {@code Scan parquet sales.orders}. */
  public abstract String name();

  /** Its name with the flags that Spark adds to it. */
  protected abstract String fullName();

  /** Null for one of Spark's own. */
  protected abstract @Nullable String runBy();

  /** Whether it is Spark's own. Other engines give times in other units under the same names. */
  public boolean isSparks() {
    return runBy() == null;
  }

  /** Such as "Comet", for another engine's operator of no known kind. */
  public @Nullable String engine() {
    return kind() == OperatorKind.OTHER ? runBy() : null;
  }

  public abstract TableFormat tableFormat();

  protected abstract Set<String> columnNames();

  /** Accumulator ids by metric name. */
  public abstract Map<String, Long> metrics();

  protected abstract Node parseNode();

  /** From Catalyst where that can be asked. */
  public Node node() {
    return Objects.requireNonNullElseGet(description().node(), this::publishedNode);
  }

  /** What a log would tell too. It costs a live job less, and gives both the same identities. */
  public Node publishedNode() {
    if (publishedNode == null) {
      publishedNode = parseNode();
    }
    return publishedNode;
  }

  public Node.Exchange shuffle() {
    return node() instanceof Node.Exchange exchange ? exchange : Node.Exchange.UNKNOWN;
  }

  /**
   * Whether it is an aggregate, such as a count, to which each map task sends one small row for a
   * key.
   */
  public boolean combinesOnMapSide() {
    return node() instanceof Node.Aggregate aggregate && aggregate.growing().isEmpty();
  }

  public @Nullable Step step() {
    return description().step();
  }

  /** The file and line of the job's code that it comes from, if Spark has them. */
  public @Nullable String codeLine() {
    if (!metrics().isEmpty()) {
      return description().codeLine();
    }
    return below(operator -> operator.metrics().isEmpty()).stream()
        .flatMap(operator -> operator.metrics().values().stream())
        .findFirst()
        .map(metric -> live.lineAbove(metric, name()))
        .orElse(null);
  }

  public @Nullable String sqlLine() {
    return description().sqlLine();
  }

  private Description description() {
    if (description == null) {
      description =
          metrics().values().stream()
              .min(Long::compare)
              .map(live::describe)
              .orElse(Description.NONE);
    }
    return description;
  }

  /** The tables and paths from which its rows come, also through a cache. */
  public List<String> reads() {
    return reads(
        scan -> Optional.ofNullable(scan.description().source()).or(scan::publishedSource));
  }

  /** The same as a log has them. */
  public List<String> publishedReads() {
    return reads(Operator::publishedSource);
  }

  private List<String> reads(Function<Operator, Optional<String>> source) {
    Set<String> reads = new LinkedHashSet<>();
    for (Operator operator : below(any -> true)) {
      if (operator.kind() == OperatorKind.SCAN && reads.size() < MAX_READS) {
        source.apply(operator).ifPresent(reads::add);
      }
    }
    return List.copyOf(reads);
  }

  private Optional<String> publishedSource() {
    return Optional.ofNullable(publishedNode() instanceof Node.Scan scan ? scan.source() : null);
  }

  public @Nullable Operator parent() {
    return parent;
  }

  /** The operator that takes its rows within the same stage. */
  public @Nullable Operator next() {
    return parent == null || parent.kind().isBoundary() ? null : parent;
  }

  /** Its inputs in order, without subqueries. */
  public List<Operator> children() {
    return Collections.unmodifiableList(children);
  }

  public @Nullable Reader reader() {
    return wrappers.reader();
  }

  /** Whether AQE reads this exchange in that way, such as {@code Reader::coalesced}. */
  public boolean isRead(Predicate<Reader> way) {
    return wrappers.reader() != null && way.test(wrappers.reader());
  }

  String codegenStage() {
    return wrappers.codegenStage();
  }

  public boolean adaptive() {
    return wrappers.adaptive();
  }

  /** The value of one of its metrics among the counts, else zero. */
  public long count(String metric, OperatorCounts counts) {
    Long id = metrics().get(metric);
    return id == null ? 0 : counts.valueOf(id);
  }

  /** The same among a query's totals. */
  public long total(String metric, Map<Long, Long> totals) {
    Long id = metrics().get(metric);
    return id == null ? 0 : totals.getOrDefault(id, 0L);
  }

  /** The operators that take its rows within the same stage, the nearest first. */
  public Stream<Operator> downstream() {
    return Stream.iterate(next(), Objects::nonNull, Operator::next);
  }

  /** The last operator of its stage. */
  public Operator stageRoot() {
    Operator root = this;
    for (Operator above = next(); above != null; above = above.next()) {
      root = above;
    }
    return root;
  }

  /** Itself and what feeds it within the stage, down to the exchanges that the stage reads. */
  public List<Operator> withinStage() {
    return below(operator -> !operator.kind().isBoundary());
  }

  /** Itself and what feeds it through any number of stages, without subqueries. */
  public List<Operator> upstream() {
    return below(operator -> operator.kind() != OperatorKind.CACHE);
  }

  /** The scans and caches from which its rows come, through any number of stages. */
  public List<Operator> sources() {
    return upstream().stream()
        .filter(operator -> operator.kind() == OperatorKind.CACHE || operator.children.isEmpty())
        .toList();
  }

  private List<Operator> below(Predicate<Operator> opens) {
    List<Operator> found = new ArrayList<>(List.of(this));
    for (int i = 0; i < found.size(); i++) {
      if (opens.test(found.get(i))) {
        found.addAll(found.get(i).children);
      }
    }
    return found;
  }
}
