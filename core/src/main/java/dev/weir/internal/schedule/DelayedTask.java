package dev.weir.internal.schedule;

import dev.weir.internal.future.SubmittedWrapper;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.LateWork;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** A task that runs once, when it is due. */
final class DelayedTask<T extends @Nullable Object> extends SubmittedWrapper<T> implements ScheduledFuture<T>, Due {

    private final long due;
    private final @Nullable LateWork lateWork;

    DelayedTask(
            Dispatcher dispatcher,
            Label label,
            Object payload,
            boolean callable,
            @Nullable Future<?> inner,
            long due,
            @Nullable LateWork lateWork) {
        super(
                dispatcher,
                label,
                inner == null
                        ? dispatcher.pool().propagation().capture()
                        : dispatcher.pool().propagation().captureForCallbacks(false),
                payload,
                callable,
                inner);
        this.due = due;
        this.lateWork = lateWork;
    }

    @Override
    public @Nullable LateWork lateWork() {
        return lateWork;
    }

    @Override
    protected long deadlineFrom(long inherited, long limit, long now) {
        return Clock.after(due, limit);
    }

    @Override
    public long due() {
        return due;
    }
}
