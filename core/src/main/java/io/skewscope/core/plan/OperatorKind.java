package io.skewscope.core.plan;

import java.util.List;

/** What a plan node does. Matched on parts of its name, so that vendors' nodes count too. */
public enum OperatorKind {
  /** Only wraps its child: code generation, query stages, row and column transitions. */
  WRAPPER(
      "WholeStageCodegen",
      "InputAdapter",
      "QueryStage",
      "AdaptiveSparkPlan",
      "ReusedExchange",
      "ColumnarToRow",
      "RowToColumnar",
      "CoalesceBatches",
      "ShuffleCoalesce",
      "ShuffleExchangeSource",
      "ShuffleMapStage",
      "PhotonResultStage"),
  /** AQE's view of an exchange: coalesced, split or local. */
  READER("ShuffleRead"),
  BROADCAST("BroadcastExchange"),
  EXCHANGE("Exchange"),
  SUBQUERY("Subquery"),
  CACHE("InMemoryTableScan"),
  SCAN("Scan"),
  STREAM_JOIN("SymmetricHashJoin"),
  NESTED_LOOP_JOIN("NestedLoopJoin", "CartesianProduct"),
  BROADCAST_JOIN("BroadcastHashJoin"),
  SHUFFLED_JOIN("SortMergeJoin", "HashJoin"),
  /** Hands each key's rows to a function or a state store. */
  GROUP_FUNCTION(
      "MapGroups",
      "CoGroup",
      "AggregateInPandas",
      "ArrowAggregate",
      "Deduplicate",
      "StateStore",
      "WithState"),
  AGGREGATE("Agg"),
  WINDOW("Window"),
  SORT("Sort"),
  FILTER("Filter"),
  PROJECT("Project"),
  UNION("Union"),
  OTHER;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> nameParts;

  OperatorKind(String... nameParts) {
    this.nameParts = List.of(nameParts);
  }

  static OperatorKind of(String nodeName) {
    if (nodeName.startsWith("Scan In-memory")) {
      return CACHE;
    }
    // After the first word come table names and ids.
    int space = nodeName.indexOf(' ');
    String word = space < 0 ? nodeName : nodeName.substring(0, space);
    for (OperatorKind kind : values()) {
      for (String part : kind.nameParts) {
        if (word.contains(part)) {
          return kind;
        }
      }
    }
    return OTHER;
  }

  /** Whether what lies below runs in other stages than what lies above. */
  boolean isBoundary() {
    return this == EXCHANGE || this == BROADCAST || this == SUBQUERY || this == CACHE;
  }

  public boolean isJoin() {
    return this == SHUFFLED_JOIN
        || this == BROADCAST_JOIN
        || this == NESTED_LOOP_JOIN
        || this == STREAM_JOIN;
  }
}
