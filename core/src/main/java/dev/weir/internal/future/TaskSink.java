package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Scope;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import org.jspecify.annotations.Nullable;

/** Where tasks go: a pool, or a view of one that gives them a name or a key. */
public abstract class TaskSink extends AbstractExecutorService {

    private final Dispatcher dispatcher;
    private final PoolServices pool;
    private final @Nullable Label name;

    TaskSink(Dispatcher dispatcher, @Nullable Label name) {
        this.dispatcher = dispatcher;
        this.pool = dispatcher.pool();
        this.name = name;
    }

    /** Admits the task, or applies the rejection policy. */
    protected abstract void offer(Task task);

    /** Whether a task that has just been offered will almost surely start within milliseconds. */
    protected abstract boolean startsTasksAtOnce();

    /** Whether the pool gives its tasks a deadline of its own. */
    protected abstract boolean hasDeadline();

    /** The pool with neither name nor key, on which async stages run by default. */
    protected abstract TaskSink root();

    /** The group and priority that this view gives. */
    protected abstract Scope scope();

    protected final Label labelOf(Object payload) {
        return pool.labelOf(Objects.requireNonNull(payload, "task"), name);
    }

    protected final @Nullable Label taskName() {
        return name;
    }

    protected final Dispatcher dispatcher() {
        return dispatcher;
    }

    protected final PoolServices pool() {
        return pool;
    }
}
