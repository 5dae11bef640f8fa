package dev.weir.internal.task;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.Scope;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Fails the future of a task that the pool has given up on. Run it on one of the pool's threads, since the future's callbacks run there.
 *
 * @param context the task's, which the task itself forgets when it ends. The callbacks run in it, with no deadline.
 */
public record Abort(Task task, CapturedContext context, Throwable reason) implements Runnable {

    private static final long POLL = TimeUnit.MICROSECONDS.toNanos(20);
    private static final Consumer<Abort> IN_CONTEXT = Abort::inContext;
    private static final BiConsumer<Task, Throwable> END_FUTURE = Task::abort;

    @Override
    public void run() {
        Memory.retry(IN_CONTEXT, this);
    }

    private void inContext() {
        task.pool().runRegardless(task.canHaveCallbacks() ? context : CapturedContext.EMPTY, this::inScope);
    }

    /** It waits for memory here too, since decorators would swallow the error. */
    private void inScope() {
        Scope outer = task.dispatcher()
                .scopeFrom(context.scope())
                .withDeadline(Clock.NEVER)
                .enter();
        try {
            Memory.retry(END_FUTURE, task, reason);
        } finally {
            outer.enter();
        }
    }

    /** Waits for another thread to fail the future, though not for its callbacks. Nothing signals that moment. */
    public static void await(Task task, long deadline) {
        while (task.isDroppable() && task.future() != null && !task.isFutureDone() && Clock.now() < deadline) {
            LockSupport.parkNanos(task, POLL);
        }
    }
}
