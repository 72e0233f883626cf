package io.skewscope.core.event;

/**
 * One try at one task.
 *
 * @param index the task's place among those of its stage attempt
 * @param partition the partition that it computes; the index, in logs that do not record it
 */
public record TaskAttempt(
    int stageId,
    int stageAttempt,
    long id,
    int index,
    int partition,
    String executor,
    String host,
    long launched) {}
