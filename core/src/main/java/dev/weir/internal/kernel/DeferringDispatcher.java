package dev.weir.internal.kernel;

import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.PoolTimer;

/**
 * The base of a dispatcher whose tasks may wait outside the queue, for a key or a time. Such a task holds a slot and is
 * <em>deferred</em>. The protected methods are the kernel's steps, from which a subclass builds its own way in.
 */
public abstract class DeferringDispatcher implements Dispatcher {

    protected final PoolView view;
    private final Kernel kernel;

    protected DeferringDispatcher(Kernel kernel) {
        this.kernel = kernel;
        this.view = kernel.view;
    }

    /** For the dispatcher of one key or one series, which belongs to another. */
    protected DeferringDispatcher(DeferringDispatcher parent) {
        this(parent.kernel);
    }

    @Override
    public final PoolServices pool() {
        return kernel.pool();
    }

    @Override
    public void withdrawn(Task task, boolean wasDeferred) {
        kernel.withdrawn(task, wasDeferred);
    }

    @Override
    public void finished(Task task) {
        kernel.finished(task);
    }

    /** Gives a slot to a task that need not wait. Follow with {@link #enqueueOwn}. */
    protected final boolean tryClaim(Task task) {
        return kernel.tryClaim(task);
    }

    /** Queues what the current thread is submitting. Throws if there is no memory or no thread for it. */
    protected final void enqueueOwn(Task task) {
        kernel.workers.enqueueOwn(task);
    }

    /**
     * Gives a slot to a task that has to wait for its key, or with a {@code due} other than 0 for that time. Such tasks may
     * fill the queue's capacity but not the threads' share of the bound, which others could use at once.
     */
    protected final boolean tryClaimDeferred(Task task, long due) {
        Limits limits = view.limits();
        long ticket = kernel.capacity.tryClaimDeferred(limits.settings().queueCapacity(), limits.bound());
        if (ticket == CapacityCounter.REFUSED) {
            return false;
        }
        if (due == 0) {
            kernel.admitted(task, view.sampler.weightOf(ticket), limits, true);
        } else {
            task.admit(due, view.sampler.weightOf(ticket), true);
        }
        return true;
    }

    /** Frees the slot of a deferred task that was withdrawn, in a way that is cheap if this thread soon defers another. */
    protected final boolean tryKeepSlot() {
        boolean kept = kernel.capacity.tryKeepSpare();
        if (kept) {
            kernel.runState.noteFreeSlot();
        }
        return kept;
    }

    /** Defers a task in the slot of one that has finished without freeing it. */
    protected final void passSlotTo(Task next, long due) {
        kernel.capacity.countWithoutSlot();
        kernel.capacity.tryDefer(Long.MAX_VALUE);
        next.admit(due, 1, true);
    }

    /** Makes a deferred task ready, unless it has been withdrawn. The caller then has to run it or queue it. */
    protected final boolean makeReady(Task task) {
        if (!task.makeReady()) {
            return false;
        }
        kernel.capacity.undefer();
        kernel.blocked.wakeFirst();
        return true;
    }

    protected final void enqueueReady(Task task) {
        kernel.workers.enqueueReady(task);
    }

    /** Starts at least this many workers, and any that the tasks held call for. */
    protected final void provideWorkers(int atLeast) {
        kernel.workers.fill(atLeast);
        kernel.workers.balance();
    }

    /** As {@link PoolTimer#wakeBy}. */
    protected final boolean wakeTimerBy(long time) {
        return kernel.timer.wakeBy(time);
    }

    /** Whoever defers a task looks here afterwards, in case {@code shutdownNow} has already been through the backlog. */
    protected final boolean isAbandoning() {
        return kernel.runState.isAbandoning();
    }
}
