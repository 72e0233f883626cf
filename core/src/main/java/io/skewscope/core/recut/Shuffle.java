package io.skewscope.core.recut;

import java.util.function.IntFunction;

/**
 * The sizes of one finished shuffle.
 *
 * @param blocks for a partition, what each map task wrote to it; none where that is not known
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Shuffle(long[] partitionBytes, IntFunction<long[]> blocks) {}
