package dev.weir.internal;

import dev.weir.ManagedScheduledExecutor;
import dev.weir.internal.schedule.Trigger;
import dev.weir.internal.stats.Label;
import dev.weir.internal.worker.Scope;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pool that also offers its schedule. */
final class ScheduledPool extends Pool implements ManagedScheduledExecutor {

    ScheduledPool(PoolParts parts, @Nullable Pool root, @Nullable Label taskName) {
        super(parts, root, parts.kernel(), taskName, Scope.NONE);
    }

    @Override
    public ManagedScheduledExecutor named(String taskName) {
        return new ScheduledPool(parts, root, label(taskName));
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit) {
        return parts.scheduler().once(labelOf(action), action, false, unit.toNanos(delay));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        return parts.scheduler().once(labelOf(callable), callable, true, unit.toNanos(delay));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable action, long delay, long period, TimeUnit unit) {
        return parts.scheduler()
                .repeat(labelOf(action), action, unit.toNanos(delay), Trigger.fixedRate(unit.toNanos(period)));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable action, long delay, long period, TimeUnit unit) {
        return parts.scheduler()
                .repeat(labelOf(action), action, unit.toNanos(delay), Trigger.fixedDelay(unit.toNanos(period)));
    }

    @Override
    public ScheduledFuture<?> scheduleRepeatedly(
            Runnable action, Duration delay, Supplier<@Nullable Duration> nextDelay) {
        return parts.scheduler()
                .repeat(labelOf(action), action, TimeUnit.NANOSECONDS.convert(delay), Trigger.asking(nextDelay));
    }

    @Override
    public void windDown(Duration grace) {
        parts.scheduler().windDown(TimeUnit.NANOSECONDS.convert(grace));
    }

    @Override
    public void abandonLateTasks() {
        parts.scheduler().abandonLateTasks();
    }
}
