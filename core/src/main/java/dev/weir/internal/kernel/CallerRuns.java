package dev.weir.internal.kernel;

import dev.weir.internal.stats.Counter;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.TaskRun;
import dev.weir.internal.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The tasks that got no slot, and run on their submitter or on another executor. Their deadlines hold there too. */
public final class CallerRuns {

    private final Expiry expiry;
    private final Counter count = new Counter();

    /** Those with a deadline, which the timer can find neither in the queue nor on a worker. */
    private final Set<Task> watched = ConcurrentHashMap.newKeySet();

    CallerRuns(Expiry expiry) {
        this.expiry = expiry;
    }

    void runHere(Task task) {
        count.increment();
        task.runOnCaller(prepare(task));
    }

    /** Gives the sender what runs the task. It counts unless the sender throws. */
    void handOn(Task task, Consumer<Runnable> sender) {
        sender.accept(prepare(task));
        count.increment();
    }

    private Runnable prepare(Task task) {
        long deadline = task.deadline();
        if (deadline != Clock.NEVER) {
            watched.add(task);
            task.pool().waiting().note(deadline);
        }
        return () -> run(task, deadline);
    }

    private void run(Task task, long deadline) {
        if (deadline == Clock.NEVER) {
            TaskRun.onSubmitter(task);
            return;
        }
        try {
            if (!expiry.expireIfLate(task, Clock.now())) {
                TaskRun.onSubmitter(task);
            }
        } finally {
            watched.remove(task);
        }
    }

    /** Shows those that have a deadline, waiting or running. */
    public void visit(Consumer<Task> visitor) {
        watched.removeIf(task -> !task.isWaiting() && task.worker() == null); // Withdrawn, and so perhaps never run.
        watched.forEach(visitor);
    }

    public long count() {
        return count.sum();
    }
}
