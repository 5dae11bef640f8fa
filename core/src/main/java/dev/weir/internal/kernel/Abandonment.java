package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Withdraws every task that waits, for {@code shutdownNow}. */
final class Abandonment {

    private final PoolView view;
    private final List<DroppedTask> dropped = new ArrayList<>();

    /** The queued tasks and then the deferred ones, each in their order. */
    private final List<Runnable> unstarted = new ArrayList<>();

    Abandonment(PoolView view, TaskQueue queue, Function<Object, Task> asTask) {
        this.view = view;
        List<Task> deferred = new ArrayList<>();
        view.visitDeferred(deferred::add);
        // Last first, so that a task's end never lets the next one of its key start.
        Collections.reverse(deferred);
        deferred.forEach(this::abandon);
        Collections.reverse(unstarted);
        int behindQueue = unstarted.size();
        for (Object item = queue.evict(any -> true); item != null; item = queue.evict(any -> true)) {
            abandon(asTask.apply(item));
        }
        Collections.rotate(unstarted, -behindQueue);
    }

    private void abandon(Task task) {
        Runnable listed = task.asRunnable();
        DroppedTask abandoned = DroppedTask.of(task, Outcome.ABANDONED);
        if (abandoned != null) {
            dropped.add(abandoned);
            if (!(task instanceof Call)) {
                unstarted.add(listed);
            }
        }
    }

    List<Runnable> endAll() {
        DroppedTask.endAll(dropped, Rejections.dropped(view, "the pool was stopped"));
        return unstarted;
    }
}
