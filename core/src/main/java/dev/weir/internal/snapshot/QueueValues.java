package dev.weir.internal.snapshot;

import dev.weir.PoolSnapshot;
import java.time.Duration;

/** The values of a {@link PoolSnapshot.Queue}. */
public record QueueValues(int size, int remaining, Duration oldestAge) implements PoolSnapshot.Queue {}
