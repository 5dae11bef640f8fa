package dev.weir.internal.timeout;

import dev.weir.PoolTimeoutException;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Abort;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;

/** Ends tasks that run too long. A worker only notes when its task began, and the timer goes round the workers. */
public final class RunTimeout implements TimerTask {

    /** How long an interrupt waits for its task's future to fail first, in case the log blocks. A busy machine must not use it up. */
    private static final long MAX_INTERRUPT_DELAY = TimeUnit.SECONDS.toNanos(2);

    private final PoolView view;

    /** Tasks that would end their own future with the interrupt, if that came before the timeout. */
    private final ArrayList<Overdue> awaitingInterrupt = new ArrayList<>();

    private long notBefore;

    public RunTimeout(PoolView view) {
        this.view = view;
    }

    @Override
    public long run(long now) {
        if (!awaitingInterrupt.isEmpty()) {
            awaitingInterrupt.removeIf(overdue -> overdue.interruptIfDue(now));
        }
        long next = timeOutAll(now);
        return awaitingInterrupt.isEmpty() ? next : Math.min(next, now + QueueTimeout.PAUSE);
    }

    private long timeOutAll(long now) {
        Limits limits = view.limits();
        long limit = limits.runTimeout();
        if (limit == Clock.NEVER || !view.isWorking()) {
            return Clock.NEVER;
        }
        if (now < notBefore) {
            return notBefore;
        }
        long next = now + limits.horizon();
        for (WorkerState worker : view.workers()) {
            if (worker.item() instanceof Task task && task.canBecomeOverdue()) {
                long deadline = worker.startedAt() + limit;
                if (deadline <= now) {
                    timeOut(task, worker.thread(), limit, now);
                } else {
                    next = Math.min(next, deadline);
                }
            }
        }
        notBefore = QueueTimeout.nextRound(now);
        return Math.max(next, notBefore);
    }

    private void timeOut(Task task, Thread thread, long limit, long now) {
        PoolServices pool = view.pool();
        var timeout = new PoolTimeoutException("Pool '" + pool.name() + "' interrupted task '"
                + task.label().name() + "', which ran past its run-timeout of " + Clock.format(limit)
                + "; the stack shows where it was");
        timeout.setStackTrace(thread.getStackTrace());
        var failure = new TimedOut(new Abort(task, task.context().spare(), timeout));
        if (task.interruptPastDeadline()) {
            pool.background().execute(failure::log); // Its future has failed, and it is counted.
            return;
        }
        var overdue = new Overdue(task, now + MAX_INTERRUPT_DELAY);
        awaitingInterrupt.ensureCapacity(awaitingInterrupt.size() + 1);
        // If this succeeds the task was still running, so the stack and the context are its own.
        if (!task.markOverdue()) {
            return;
        }
        if (task.endsOwnFuture()) {
            awaitingInterrupt.add(overdue);
        } else {
            task.interruptOverdue();
        }
        failure.send();
    }

    private record Overdue(Task task, long interruptBy) {

        boolean interruptIfDue(long now) {
            boolean due = task.isFutureDone()
                    || task.worker() == null
                    || now >= interruptBy
                    || task.pool().callbacks().isExhausted();
            if (due) {
                task.interruptOverdue();
            }
            return due;
        }
    }
}
