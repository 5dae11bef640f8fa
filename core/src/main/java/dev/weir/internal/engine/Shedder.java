package dev.weir.internal.engine;

import dev.weir.Outcome;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** With no worker and no way to start one, rejects queued tasks one by one until a start succeeds. */
final class Shedder {

    private final Engine engine;

    /** Withdrawing a task queues the next of its key, which leads back here. That one is left to the loop under way. */
    private final Set<Thread> withdrawing = ConcurrentHashMap.newKeySet();

    Shedder(Engine engine) {
        this.engine = engine;
    }

    /** Throws if it rejects {@code own}, the item that this thread is submitting. Other rejections are logged. */
    void shed(@Nullable Object own) {
        if (withdrawing.contains(Thread.currentThread())) {
            return;
        }
        RejectedExecutionException forCaller = null;
        for (Object item = engine.queue().poll(); item != null; item = nextIfStillHopeless()) {
            Task task = engine.asTask(item);
            DroppedTask dropped = drop(task);
            if (dropped == null) {
                continue;
            }
            var reason = Refusals.rejected(engine, task, "no thread could be started");
            if (item == own && forCaller == null) {
                forCaller = reason;
                dropped.refuse(reason);
            } else {
                dropped.end(reason);
            }
        }
        if (forCaller != null) {
            throw forCaller;
        }
    }

    private @Nullable Object nextIfStillHopeless() {
        return engine.crew().balance() ? null : engine.queue().poll();
    }

    private @Nullable DroppedTask drop(Task task) {
        withdrawing.add(Thread.currentThread());
        try {
            return task.drop(Outcome.REJECTED);
        } finally {
            withdrawing.remove(Thread.currentThread());
        }
    }
}
