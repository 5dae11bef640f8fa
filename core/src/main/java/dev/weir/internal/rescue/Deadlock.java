package dev.weir.internal.rescue;

import dev.weir.internal.task.Runner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A wait that closed a cycle.
 *
 * @param waiter the thread that waited
 * @param taskName what it was running
 * @param startedAt since when
 * @param stack its stack, from the waiting line of code outwards
 * @param awaited the names of the queued tasks in the way
 * @param obstacle why there was no rescue, or null if there was one
 */
public record Deadlock(
        Runner waiter,
        String taskName,
        long startedAt,
        List<StackTraceElement> stack,
        List<String> awaited,
        @Nullable String obstacle) {}
