package dev.weir.internal.kernel;

import dev.weir.PoolSnapshot.State;
import dev.weir.internal.task.Task;
import dev.weir.internal.threads.CallbackExecutor;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * From running to terminated.
 *
 * <p>Closing the {@link CapacityCounter} decides every race with a submitter: its task either has a slot or is rejected.
 * Workers stay until the pool is <em>drained</em>, that is, closed with no slot held, so a task that has a slot but is not
 * yet queued still runs. Whoever closes, frees a slot or retires looks afterwards whether that was the last step.
 * An orderly shutdown also waits for stages on callback threads, since the JVM would not.
 */
final class RunState {

    private final CapacityCounter capacity;
    private final WorkerCounts workers;
    private final IdleWorkers idle;
    private final BlockedSubmitters blocked;
    private final CallbackExecutor callbacks;
    private final List<Runnable> onTermination = new CopyOnWriteArrayList<>();
    private final AtomicBoolean terminating = new AtomicBoolean();
    private final CountDownLatch terminated = new CountDownLatch(1);

    /** A stop frees slots before it fails their futures. The pool must not look terminated in between. */
    private final AtomicInteger stopsUnderWay = new AtomicInteger();

    /** Follows the closed bit of the capacity, on a cache line that submitters do not write. */
    private volatile boolean closed;

    private volatile boolean abandoning;
    private volatile boolean stopping;

    RunState(
            CapacityCounter capacity,
            WorkerCounts workers,
            IdleWorkers idle,
            BlockedSubmitters blocked,
            CallbackExecutor callbacks) {
        this.callbacks = callbacks;
        this.capacity = capacity;
        this.workers = workers;
        this.idle = idle;
        this.blocked = blocked;
    }

    void onTermination(Runnable action) {
        onTermination.add(action);
    }

    /** Frees a slot, and tells whoever that concerns. */
    void freeSlot() {
        capacity.free();
        noteFreeSlot();
    }

    void noteFreeSlot() {
        blocked.wakeFirst();
        checkDrained();
    }

    void shutdown() {
        capacity.close();
        closed = true;
        blocked.wakeAll();
        checkDrained();
    }

    /** Call after {@link #shutdown}, and pair with {@link #endStop}. */
    void beginStop() {
        stopsUnderWay.incrementAndGet();
        abandoning = true;
    }

    /** A worker that starts a task later sees the flag. */
    void interruptWorkers() {
        stopping = true;
        workers.states.forEach(worker -> worker.thread().interrupt());
        for (WorkerState caller : workers.callers) {
            // The thread is not the pool's, so the interrupt has to end with the call.
            // A call that has yet to begin is left alone, and sees the flag.
            long run = caller.sequence();
            Object item = caller.item();
            if (item instanceof Task call) {
                call.tryCancel(true);
            } else if (item != null) {
                caller.interruptBare(run);
            }
        }
    }

    void endStop() {
        stopsUnderWay.decrementAndGet();
        terminateIfDone();
    }

    private void checkDrained() {
        if (isDrained()) {
            idle.wakeAll();
            terminateIfDone();
        }
    }

    void terminateIfDone() {
        if (isDrained()
                && workers.size.get() == 0
                && (stopping || callbacks.isIdle())
                && stopsUnderWay.get() == 0
                && terminating.compareAndSet(false, true)) {
            try {
                onTermination.forEach(Runnable::run);
            } finally {
                terminated.countDown();
            }
        }
    }

    boolean isDrained() {
        return closed && capacity.held() == 0;
    }

    boolean isAbandoning() {
        return abandoning;
    }

    boolean isStopping() {
        return stopping;
    }

    boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return state() == State.TERMINATED || terminated.await(timeout, unit);
    }

    State state() {
        if (terminated.getCount() == 0) {
            return State.TERMINATED;
        }
        if (stopping) {
            return State.STOPPING;
        }
        return capacity.isClosed() ? State.DRAINING : State.RUNNING;
    }
}
