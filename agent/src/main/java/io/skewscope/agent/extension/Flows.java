package io.skewscope.agent.extension;

import static io.skewscope.agent.extension.ProvenOperators.nameOf;
import static io.skewscope.agent.extension.ProvenOperators.roleOf;

import io.skewscope.agent.extension.ProvenOperators.Role;
import io.skewscope.agent.spark.Scala;
import io.skewscope.core.event.Obstacle;
import io.skewscope.core.event.Obstacle.Kind;
import io.skewscope.core.recut.Flow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.jspecify.annotations.Nullable;

/** Reads a stage's plan into flows: one, or one for each input of a union. */
final class Flows {
  private final List<ShuffleInput> inputs = new ArrayList<>();

  /** By the id of a read, the sorts of the windows that its rows pass through. */
  private final Map<Integer, List<SortExec>> windowSorts = new HashMap<>();

  private final DroppedRepartitions repartitions = new DroppedRepartitions();
  private final Map<Integer, Optional<Obstacle>> againstRewriting = new HashMap<>();

  /** An operator in its place, without wrappers. */
  private record Place(SparkPlan node, @Nullable Place parent) {
    Stream<SparkPlan> above() {
      return Stream.iterate(parent, Objects::nonNull, Place::parent).map(Place::node);
    }

    boolean isBelowJoin() {
      return above().anyMatch(one -> roleOf(one) == Role.SHUFFLED_JOIN);
    }
  }

  List<Flow> of(SparkPlan stage) {
    return of(stage, null);
  }

  ShuffleInput inputOf(Flow.Read read) {
    return inputs.get(read.id());
  }

  List<SortExec> windowSortsOf(Flow.Read read) {
    return windowSorts.getOrDefault(read.id(), List.of());
  }

  private List<Flow> of(SparkPlan node, @Nullable Place parent) {
    ShuffleInput input = ShuffleInput.of(node);
    if (input != null) {
      return List.of(read(input));
    } else if (roleOf(node) == Role.WRAPPER) {
      return of(ProvenOperators.childrenOf(node).get(0), parent);
    }
    Place place = new Place(node, parent);
    repartitions.note(node);
    List<List<Flow>> below =
        ProvenOperators.inputsOf(node).stream().map(child -> of(child, place)).toList();
    List<Flow> flows = below.stream().flatMap(List::stream).toList();
    List<Expression> parts = ProvenOperators.expressionsOf(node);
    Obstacle unproven = againstAnyCut(place, parts);
    if (flows.isEmpty()) {
      return List.of(new Flow.Unproven(Kind.UNPROVEN_OPERATOR.at(nameOf(node)), List.of()));
    } else if (roleOf(node) == Role.SHUFFLED_JOIN && flows.size() == 2) {
      flows =
          List.of(
              new Flow.Join(
                  nameOf(node),
                  ProvenOperators.typeOf((BaseJoinExec) node),
                  againstCopies(node, parts),
                  keyed(node, "leftKeys", flows.get(0)),
                  keyed(node, "rightKeys", flows.get(1))));
    } else if (roleOf(node) == Role.SHUFFLED_JOIN) {
      unproven = Kind.UNPROVEN_OPERATOR.at("Union");
    } else {
      flows = flows.stream().map(flow -> step(place, parts, flow)).toList();
    }
    Obstacle obstacle = unproven;
    return obstacle == null
        ? flows
        : flows.stream().<Flow>map(flow -> new Flow.Unproven(obstacle, List.of(flow))).toList();
  }

  /** A join works out the keys of a copied side once for each copy. */
  private static Flow keyed(SparkPlan join, String keys, Flow side) {
    List<Expression> parts = ProvenExpressions.partsOf(Scala.list(Expression.class, join, keys));
    return new Flow.Step(nameOf(join), false, false, againstCopies(join, parts), side);
  }

  private Flow step(Place place, List<Expression> parts, Flow input) {
    SparkPlan node = place.node();
    SortExec sort = roleOf(node) == Role.WINDOW ? TieBreak.sortOf(node) : null;
    // Only what is below a join can be copied.
    if (sort != null && place.isBelowJoin()) {
      input
          .reads()
          .forEach(
              read -> windowSorts.computeIfAbsent(read.id(), id -> new ArrayList<>()).add(sort));
    }
    return new Flow.Step(
        nameOf(node),
        ProvenOperators.needsWholeKeys(node),
        parts.stream().anyMatch(ProvenExpressions::isUsersCode),
        againstCopies(node, parts),
        input);
  }

  private Flow read(ShuffleInput input) {
    inputs.add(input);
    SparkPlan writer = (SparkPlan) input.stage().shuffle();
    String origin = input.stage().shuffle().shuffleOrigin().toString();
    Flow read =
        new Flow.Read(
            inputs.size() - 1,
            input.sizes(),
            !origin.equals("ENSURE_REQUIREMENTS"),
            () ->
                againstRewriting
                    .computeIfAbsent(
                        input.statistics().shuffleId(),
                        id ->
                            Optional.ofNullable(
                                Upstream.againstRewriting((ShuffleExchangeExec) writer)))
                    .orElse(null));
    if (!isSparksHashShuffle(writer)) {
      return new Flow.Unproven(Kind.UNPROVEN_OPERATOR.at(nameOf(writer)), List.of(read));
    }
    return setsSizeOfPartitions(origin)
        ? new Flow.Unproven(Kind.JOB_REPARTITIONS.at(""), List.of(read))
        : read;
  }

  private static boolean isSparksHashShuffle(SparkPlan writer) {
    return writer.getClass() == ShuffleExchangeExec.class
        && writer.outputPartitioning() instanceof HashPartitioning
        && SparkEnv.get()
            .conf()
            .get("spark.shuffle.manager", "sort")
            .matches(
                "(?i)(tungsten-)?sort|org\\.apache\\.spark\\.shuffle\\.sort\\.SortShuffleManager");
  }

  /** As a repartition with a number does, and a rebalance. */
  private static boolean setsSizeOfPartitions(String origin) {
    return !origin.equals("ENSURE_REQUIREMENTS") && !origin.equals("REPARTITION_BY_COL");
  }

  private @Nullable Obstacle againstAnyCut(Place place, List<Expression> parts) {
    SparkPlan node = place.node();
    if (isUnproven(node)
        || writesBuckets(node)
        || zipsItsInputs(node)
        || isJobsOwnSort(place)
        || observesBelowJoin(place)) {
      return Kind.UNPROVEN_OPERATOR.at(nameOf(node));
    } else if (dependsOnItsTask(parts)) {
      return Kind.UNPROVEN_EXPRESSION.at(nameOf(node));
    }
    return standsInForRepartition(place) ? Kind.JOB_REPARTITIONS.at("") : null;
  }

  private static boolean isUnproven(SparkPlan node) {
    return roleOf(node) == Role.UNPROVEN;
  }

  private static boolean dependsOnItsTask(List<Expression> parts) {
    return !parts.stream().allMatch(ProvenExpressions::ignoresItsTask);
  }

  private static boolean writesBuckets(SparkPlan node) {
    return node instanceof WriteFilesExec write && write.bucketSpec().isDefined();
  }

  /** From Spark 4.1, a union of inputs that are partitioned alike gives each task a part of all. */
  private static boolean zipsItsInputs(SparkPlan node) {
    return roleOf(node) == Role.UNION
        && !(node.outputPartitioning() instanceof UnknownPartitioning);
  }

  /** A sort that orders by more than its reader needs, so that someone must care for the order. */
  private static boolean isJobsOwnSort(Place place) {
    if (!(place.node() instanceof SortExec sort)) {
      return false;
    }
    List<SortOrder> order = Scala.list(SortOrder.class, sort, "sortOrder");
    SparkPlan reader = place.above().findFirst().orElse(null);
    if (reader instanceof WriteFilesExec write) {
      List<Expression> folders = Scala.list(Expression.class, write, "partitionColumns");
      return !order.stream()
          .allMatch(key -> folders.stream().anyMatch(key.child()::semanticEquals));
    }
    return sort.global()
        || reader == null
        || Scala.list(scala.collection.Seq.class, reader, "requiredChildOrdering").stream()
            .noneMatch(needed -> needed.size() == order.size());
  }

  /** A join stops reading one side when the other runs out, so it counts by how tasks are cut. */
  private static boolean observesBelowJoin(Place place) {
    return ProvenOperators.is(place.node(), "CollectMetricsExec") && place.isBelowJoin();
  }

  private boolean standsInForRepartition(Place place) {
    return roleOf(place.node()) == Role.SHUFFLED_JOIN && repartitions.follow(place.node());
  }

  private static @Nullable Obstacle againstCopies(SparkPlan node, List<Expression> parts) {
    return hasImpureExpression(parts) || dependsOnOrder(node)
        ? Kind.COPIES_MAY_DIFFER.at(nameOf(node))
        : null;
  }

  private static boolean hasImpureExpression(List<Expression> parts) {
    return !parts.stream().allMatch(ProvenExpressions::isPure);
  }

  private static boolean dependsOnOrder(SparkPlan node) {
    if (roleOf(node) != Role.WINDOW) {
      return !ProvenOperators.ignoresOrder(node);
    }
    SortExec sort = TieBreak.sortOf(node);
    return sort == null || !TieBreak.isPossible(sort);
  }
}
