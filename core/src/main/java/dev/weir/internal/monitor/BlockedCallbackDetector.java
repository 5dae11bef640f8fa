package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.snapshot.FindingValues.RunningTaskValues;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.threads.CallbackExecutor;
import dev.weir.internal.threads.CallbackExecutor.Running;
import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Every callback thread is taken, so the futures that the pool gives up on end late. */
final class BlockedCallbackDetector implements Detector {

    private static final long DESCRIBE_EVERY = TimeUnit.SECONDS.toNanos(5);
    private static final int MAX_STACKS = 4;
    private static final int MAX_FRAMES = 40;

    private final PoolServices pool;
    private long describedAt;

    BlockedCallbackDetector(PoolServices pool) {
        this.pool = pool;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        if (!pool.callbacks().isExhausted()) {
            return null;
        }
        List<Running> running = pool.callbacks().running();
        if (running.isEmpty() || (current != null && now - describedAt < DESCRIBE_EVERY)) {
            return current;
        }
        describedAt = now;
        Finding.NameCount most =
                TaskSamples.count(running.stream().map(Running::taskName)).get(0);
        return new FindingValues(
                pool.name(),
                Finding.Kind.CALLBACKS_BLOCKED,
                current == null ? Clock.toInstant(now) : current.since(),
                "All " + CallbackExecutor.MAX_THREADS + " callback threads are blocked, " + most.count()
                        + " of them in callbacks of task '" + most.name()
                        + "', so futures that time out or are dropped end late.",
                Advice.ASYNC_STAGE.text,
                running.stream()
                        .filter(each -> each.taskName().equals(most.name()))
                        .limit(MAX_STACKS)
                        .map(each -> describe(each, now))
                        .toList(),
                List.of());
    }

    private static Finding.RunningTask describe(Running callback, long now) {
        return new RunningTaskValues(
                callback.taskName(),
                callback.thread().getName(),
                Duration.ofNanos(Math.max(0, now - callback.since())),
                Arrays.stream(callback.thread().getStackTrace())
                        .limit(MAX_FRAMES)
                        .toList());
    }
}
