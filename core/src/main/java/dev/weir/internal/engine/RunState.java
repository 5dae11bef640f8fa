package dev.weir.internal.engine;

import dev.weir.Outcome;
import dev.weir.PoolSnapshot.State;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * From running to terminated.
 *
 * <p>Closing the {@link Places} decides every race with a submitter: its task either has a place or is rejected. Workers
 * stay until the pool is <em>drained</em>, that is, closed with no place held, so a task that has a place but is not yet
 * queued still runs. Whoever closes, frees a place or retires looks afterwards whether that was the last step.
 */
public final class RunState {

    private final Engine engine;
    private final List<Runnable> lastRites = new CopyOnWriteArrayList<>();
    private final AtomicBoolean terminating = new AtomicBoolean();
    private final CountDownLatch terminated = new CountDownLatch(1);

    /** A stop frees places before it fails their futures. The pool must not look terminated in between. */
    private final AtomicInteger stopsUnderWay = new AtomicInteger();

    /** Follows the closed bit of the places, on a cache line that submitters do not write. */
    private volatile boolean closed;

    private volatile boolean abandoning;
    private volatile boolean stopping;

    RunState(Engine engine) {
        this.engine = engine;
    }

    /** Runs just before the pool counts as terminated. */
    public void onTermination(Runnable action) {
        lastRites.add(action);
    }

    public void shutdown() {
        engine.places().close();
        closed = true;
        engine.doorway().wakeAll();
        afterFree();
    }

    /** Call after {@link #shutdown}. Returns the tasks that will never start, with their futures failed. */
    public List<Runnable> stop() {
        stopsUnderWay.incrementAndGet();
        try {
            return abandonAll();
        } finally {
            stopsUnderWay.decrementAndGet();
            terminateIfDone();
        }
    }

    private List<Runnable> abandonAll() {
        abandoning = true;
        List<Task> parked = new ArrayList<>();
        engine.visitParked(parked::add);
        // Last first, so that a task's end never lets the next one of its key start.
        Collections.reverse(parked);
        List<DroppedTask> abandoned = new ArrayList<>();
        List<Runnable> unstarted = new ArrayList<>();
        parked.forEach(task -> abandon(task, abandoned, unstarted));
        Collections.reverse(unstarted);
        int behindQueue = unstarted.size();
        for (Object item = engine.queue().poll();
                item != null;
                item = engine.queue().poll()) {
            abandon(engine.asTask(item), abandoned, unstarted);
        }
        Collections.rotate(unstarted, -behindQueue);

        // Only now, or the interrupted workers would race us for the queue. A worker that enlists later sees the flag.
        stopping = true;
        engine.crew().runners().forEach(runner -> runner.thread().interrupt());
        abandoned.forEach(dropped -> dropped.end(Refusals.dropped(engine, dropped.task(), "the pool was stopped")));
        DroppedTask.awaitFutures(abandoned);
        return unstarted;
    }

    private static void abandon(Task task, List<DroppedTask> abandoned, List<Runnable> unstarted) {
        Runnable listed = task.asRunnable();
        DroppedTask dropped = task.drop(Outcome.ABANDONED);
        if (dropped != null) {
            abandoned.add(dropped);
            unstarted.add(listed);
        }
    }

    void afterFree() {
        if (isDrained()) {
            engine.idle().stir();
            terminateIfDone();
        }
    }

    void terminateIfDone() {
        if (isDrained()
                && engine.crew().size() == 0
                && stopsUnderWay.get() == 0
                && terminating.compareAndSet(false, true)) {
            try {
                lastRites.forEach(Runnable::run);
            } finally {
                terminated.countDown();
            }
        }
    }

    boolean isDrained() {
        return closed && engine.places().held() == 0;
    }

    /** Whoever parks a task looks here afterwards, in case {@link #stop} has already been through the parked ones. */
    public boolean isAbandoning() {
        return abandoning;
    }

    boolean isStopping() {
        return stopping;
    }

    public boolean isShutdown() {
        return engine.places().isClosed();
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return state() == State.TERMINATED || terminated.await(timeout, unit);
    }

    public State state() {
        if (terminated.getCount() == 0) {
            return State.TERMINATED;
        }
        if (stopping) {
            return State.STOPPING;
        }
        return isShutdown() ? State.DRAINING : State.RUNNING;
    }
}
