package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Memory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** With no worker and no way to start one, rejects queued tasks one by one until a start succeeds. */
final class Shedder {

    private static final BiConsumer<Set<Thread>, Thread> ADD = Set::add;

    private final PoolView view;
    private final TaskQueue queue;
    private final Function<Object, Task> asTask;

    /** Withdrawing a task queues the next of its key, which leads back here. That one is left to the loop under way. */
    private final Set<Thread> withdrawing = ConcurrentHashMap.newKeySet();

    Shedder(PoolView view, TaskQueue queue, Function<Object, Task> asTask) {
        this.view = view;
        this.queue = queue;
        this.asTask = asTask;
    }

    /** Throws if it rejects {@code own}, the item that this thread is submitting. Other rejections are logged. */
    void shed(@Nullable Object own, BooleanSupplier tryStart) {
        if (withdrawing.contains(Thread.currentThread())) {
            return;
        }
        Function<Task, RejectedExecutionException> reason =
                task -> Rejections.rejected(view, task, "no thread could be started");
        RejectedExecutionException forCaller = null;
        for (Object item = queue.poll(); item != null; item = tryStart.getAsBoolean() ? null : queue.poll()) {
            DroppedTask dropped = drop(item);
            if (dropped != null && item == own && forCaller == null) {
                forCaller = reason.apply(dropped.task());
                dropped.reject(forCaller);
            } else if (dropped != null) {
                dropped.end(reason);
            }
        }
        if (forCaller != null) {
            throw forCaller;
        }
    }

    private @Nullable DroppedTask drop(Object item) {
        Memory.retry(ADD, withdrawing, Thread.currentThread());
        try {
            return DroppedTask.of(asTask.apply(item), Outcome.REJECTED);
        } finally {
            withdrawing.remove(Thread.currentThread());
        }
    }
}
