package dev.weir.autoconfigure.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.ManagedScheduledExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;

/** A scheduled pool that is also a {@link TaskScheduler}. Unlike Spring's adapter it lets the pool see failures. */
public final class PoolTaskScheduler extends PoolTaskExecutor implements ManagedScheduledExecutor, TaskScheduler {

    private final ManagedScheduledExecutor pool;

    PoolTaskScheduler(ManagedScheduledExecutor pool, boolean named) {
        super(pool, named);
        this.pool = pool;
    }

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        var triggered = new TriggeredTask(task, trigger, getClock());
        Duration first = triggered.nextDelay();
        if (first == null) {
            return null;
        }
        return translating(() -> poolFor(task).scheduleRepeatedly(triggered, first, triggered::nextDelay));
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant start) {
        return translating(() -> poolFor(task).schedule(task, nanosUntil(start), NANOSECONDS));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
        return translating(() ->
                poolFor(task).scheduleAtFixedRate(task, nanosUntil(start), NANOSECONDS.convert(period), NANOSECONDS));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return scheduleAtFixedRate(task, getClock().instant(), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return translating(() ->
                poolFor(task).scheduleWithFixedDelay(task, nanosUntil(start), NANOSECONDS.convert(delay), NANOSECONDS));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return scheduleWithFixedDelay(task, getClock().instant(), delay);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return pool.schedule(task, delay, unit);
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return pool.schedule(task, delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return pool.scheduleAtFixedRate(task, initialDelay, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return pool.scheduleWithFixedDelay(task, initialDelay, delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleRepeatedly(
            Runnable task, Duration initialDelay, Supplier<@Nullable Duration> nextDelay) {
        return pool.scheduleRepeatedly(task, initialDelay, nextDelay);
    }

    @Override
    public PoolTaskScheduler named(String taskName) {
        return new PoolTaskScheduler(pool.named(taskName), true);
    }

    @Override
    public void windDown(Duration grace) {
        pool.windDown(grace);
    }

    private ManagedScheduledExecutor poolFor(Runnable task) {
        return named ? pool : pool.named(TaskNames.of(task));
    }

    private long nanosUntil(Instant start) {
        return NANOSECONDS.convert(Duration.between(getClock().instant(), start));
    }
}
