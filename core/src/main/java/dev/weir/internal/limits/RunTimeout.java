package dev.weir.internal.limits;

import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Host;
import dev.weir.internal.task.Runner;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Chore;
import dev.weir.internal.time.Clock;
import java.util.concurrent.TimeoutException;

/** Ends tasks that run too long. A worker only notes when its task began, and the timer goes round the workers. */
public final class RunTimeout implements Chore {

    private final Engine engine;
    private long notBefore;

    public RunTimeout(Engine engine) {
        this.engine = engine;
    }

    @Override
    public long attend(long now) {
        Tuning tuning = engine.tuning();
        long limit = tuning.runTimeout();
        if (limit == Clock.NEVER || !engine.vitals().isWorking()) {
            return Clock.NEVER;
        }
        if (now < notBefore) {
            return notBefore;
        }
        long next = now + tuning.horizon();
        for (Runner runner : engine.crew().runners()) {
            if (runner.item() instanceof Task task && task.canBecomeOverdue()) {
                long deadline = runner.startedAt() + limit;
                if (deadline <= now) {
                    timeOut(task, runner.thread(), limit);
                } else {
                    next = Math.min(next, deadline);
                }
            }
        }
        // A round of 100,000 virtual threads takes a while, so the rounds are spaced by what they cost.
        long done = Clock.now();
        notBefore = done + Math.max(QueueTimeout.PAUSE, done - now);
        return Math.max(next, notBefore);
    }

    private void timeOut(Task task, Thread thread, long limit) {
        StackTraceElement[] where = thread.getStackTrace();
        Context context = task.context();
        // If this succeeds the task was still running, so the stack is its own.
        if (!task.markOverdue()) {
            return;
        }
        Host host = engine.host();
        String name = task.label().name();
        var timeout = new TimeoutException("Pool '" + host.name() + "' interrupted task '" + name
                + "', which ran past its run-timeout of " + Clock.format(limit) + "; the stack shows where it was");
        timeout.setStackTrace(where);
        if (!task.endsOwnFuture()) {
            task.interruptOverdue();
        }
        host.callbacks().execute(() -> {
            host.log().taskFailed(name, context, timeout);
            task.abortIn(context.spare(), timeout);
            task.interruptOverdue();
        });
    }
}
