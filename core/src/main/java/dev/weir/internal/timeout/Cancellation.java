package dev.weir.internal.timeout;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Abort;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.RunId;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** Cancels a running task for somebody who has its id, and not its future. */
public record Cancellation(PoolView view) {

    /** How long the interrupt waits for the future to end first, in case every callback thread is blocked. */
    private static final long MAX_INTERRUPT_DELAY = TimeUnit.MILLISECONDS.toNanos(500);

    /** False if no such task is running. */
    public boolean cancel(String id) {
        return view.workers().stream()
                .map(RunId::current)
                .filter(run -> run.text().equals(id))
                .anyMatch(this::cancel);
    }

    private boolean cancel(RunId run) {
        Object item = run.worker().itemAt(run.sequence());
        if (!(item instanceof Task task)) {
            return item != null && run.worker().interruptBare(run.sequence());
        }
        CapturedContext context = task.context().spare();
        String name = task.label().name();
        var reason =
                new CancellationException("Pool '" + view.pool().name() + "' cancelled task '" + name + "' on request");
        var abort = new Abort(task, context, reason);
        // If this succeeds, the task was running and the context is its own. If not, its future is ending.
        boolean first = task.tryMarkCancelled();
        if (first) {
            view.pool().callbacks().execute(name, abort);
            // Some tasks would end their own future with the interrupt.
            Abort.await(task, Clock.now() + MAX_INTERRUPT_DELAY);
        }
        task.interruptCancelled();
        return first || task.worker() != null;
    }
}
