package dev.weir.internal.schedule;

import dev.weir.internal.future.Submitted;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Route;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** A task that runs once, when it is due. */
final class DelayedTask<T extends @Nullable Object> extends Submitted<T> implements ScheduledFuture<T>, Due {

    private final long due;

    DelayedTask(Route route, Label label, Object payload, boolean callable, long due) {
        super(route, label, Context.capture(route.host()), payload, callable);
        this.due = due;
    }

    @Override
    public long due() {
        return due;
    }
}
