package dev.weir.autoconfigure.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.ManagedScheduledExecutor;
import dev.weir.autoconfigure.task.PausableTask.Kind;
import dev.weir.autoconfigure.task.PausableTask.Scheduling;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;

/**
 * A scheduled pool that is also a {@link TaskScheduler}. Unlike Spring's adapter it lets the pool see failures. Tasks
 * that are scheduled through that interface do not start while the context is stopped.
 */
public class PoolTaskScheduler extends PoolTaskExecutor implements ManagedScheduledExecutor, TaskScheduler {

    private final ManagedScheduledExecutor pool;
    private final PauseGate gate;

    protected PoolTaskScheduler(ManagedScheduledExecutor pool, boolean named, PauseGate gate) {
        super(pool, named);
        this.pool = pool;
        this.gate = gate;
    }

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        var triggered = new TriggeredTask(task, trigger, getClock());
        Duration first = triggered.nextDelay();
        if (first == null) {
            return null;
        }
        return start(
                triggered,
                Kind.PERIODIC,
                poolFor(task),
                NANOSECONDS.convert(first),
                (view, run, wait) -> view.scheduleRepeatedly(run, Duration.ofNanos(wait), triggered::nextDelay));
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant start) {
        return start(
                task,
                Kind.ONE_SHOT,
                poolFor(task),
                nanosUntil(start),
                (view, run, wait) -> view.schedule(run, wait, NANOSECONDS));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
        return start(
                task,
                Kind.PERIODIC,
                poolFor(task),
                nanosUntil(start),
                (view, run, wait) -> view.scheduleAtFixedRate(run, wait, NANOSECONDS.convert(period), NANOSECONDS));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return scheduleAtFixedRate(task, getClock().instant(), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return start(
                task,
                Kind.PERIODIC,
                poolFor(task),
                nanosUntil(start),
                (view, run, wait) -> view.scheduleWithFixedDelay(run, wait, NANOSECONDS.convert(delay), NANOSECONDS));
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
        return new PoolTaskScheduler(pool.named(taskName), true, gate);
    }

    @Override
    public void windDown(Duration grace) {
        pool.windDown(grace);
    }

    @Override
    public void abandonLateTasks() {
        pool.abandonLateTasks();
    }

    PauseGate gate() {
        return gate;
    }

    private ScheduledFuture<?> start(
            Runnable task, Kind kind, ManagedScheduledExecutor view, long nanos, Scheduling scheduling) {
        return translating(() -> new PausableTask(task, kind, view, scheduling, gate).start(nanos));
    }

    private ManagedScheduledExecutor poolFor(Runnable task) {
        return named ? pool : pool.named(TaskNames.of(task));
    }

    private long nanosUntil(Instant start) {
        return NANOSECONDS.convert(Duration.between(getClock().instant(), start));
    }
}
