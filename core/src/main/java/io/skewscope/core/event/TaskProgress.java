package io.skewscope.core.event;

/** A running task's totals so far. */
public record TaskProgress(long taskId, TaskMetrics metrics, OperatorCounts counts) {}
