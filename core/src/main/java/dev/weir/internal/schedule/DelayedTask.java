package dev.weir.internal.schedule;

import dev.weir.internal.future.SubmittedWrapper;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Route;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** A task that runs once, when it is due. */
final class DelayedTask<T extends @Nullable Object> extends SubmittedWrapper<T> implements ScheduledFuture<T>, Due {

    private final long due;

    DelayedTask(Route route, Label label, Object payload, boolean callable, @Nullable Future<?> inner, long due) {
        super(
                route,
                label,
                inner == null
                        ? route.host().propagation().capture()
                        : route.host().propagation().captureForCallbacks(false),
                payload,
                callable,
                inner);
        this.due = due;
    }

    @Override
    public long due() {
        return due;
    }
}
