package dev.weir.internal.worker;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stages that became due on a worker while it was completing a future inside that future's context. The worker runs
 * them once it has left that context, in the order in which the JDK would have.
 *
 * <p>If the last thing that the completion does is to submit a task to this pool, the worker keeps that task to run next, and nobody is woken.
 *
 * <p>Until then the worker may run a JDK-made callback or somebody's executor, which could wait for any of these. So other threads can take
 * them away. Whoever swaps the list or the task out owns it.
 */
public final class PendingStages {

    private final AtomicReference<@Nullable Node> newest = new AtomicReference<>();

    private final AtomicReference<@Nullable Object> nextTask = new AtomicReference<>();

    /** Queues the next task after all. Published by that task. */
    private Consumer<Object> requeue = task -> {};

    /** The future in completion, while a task may still ask to follow it. */
    private @Nullable Object future;

    // The worker writes these. The timer's reads may be stale, which delays it by a tick.
    private boolean completing;
    private int completions;

    /** The timer's own. */
    private int completionsAtLastTick = -1;

    /** Call on the worker, around nothing but the completion of a future. Name that future if a task may follow it. */
    public void beginCompletion(@Nullable Object mayBeFollowed) {
        completing = true;
        completions++;
        future = mayBeFollowed;
    }

    public void endCompletion() {
        completing = false;
        future = null;
    }

    /** The future that a task may follow, for the first who asks. */
    public @Nullable Object takeFuture() {
        Object taken = future;
        future = null;
        return taken;
    }

    /** Keeps a task that has a slot, unless the worker has other work left. Call on the worker. */
    public boolean tryKeep(Object task, Consumer<Object> queue) {
        boolean free = completing && newest.get() == null && nextTask.get() == null;
        if (free) {
            requeue = queue;
            nextTask.setRelease(task);
        }
        return free;
    }

    /** The caller has to run or queue the task that this returns. */
    public @Nullable Object takeNextTask() {
        return nextTask.get() == null ? null : nextTask.getAndSet(null);
    }

    /** Takes the stage if the worker is completing a future. {@code elsewhere} runs it if the worker is held up. */
    public boolean offer(Work stage, Executor elsewhere) {
        if (completing) {
            var node = new Node(stage, elsewhere);
            do {
                node.next = newest.get();
            } while (!newest.compareAndSet(node.next, node));
        }
        return completing;
    }

    /** Runs the stages, each followed by those that it made due. Call on the worker, outside any context. */
    public void runAll() {
        Node due = null;
        while (due != null || newest.get() != null) {
            for (Node node = newest.getAndSet(null); node != null; ) {
                Node older = node.next;
                node.next = due;
                due = node;
                node = older;
            }
            if (due != null) {
                due.stage.run(this);
                due = due.next;
            }
        }
    }

    /** Gives the stages to other threads. */
    public void release() {
        Object task = takeNextTask();
        if (task != null) {
            requeue.accept(task);
        }
        if (newest.get() != null) {
            for (Node node = newest.getAndSet(null); node != null; node = node.next) {
                Work stage = node.stage;
                node.elsewhere.execute(() -> stage.run(null));
            }
        }
    }

    /** Call on each tick. Tells whether the worker is in the same completion as at the last one, and if so releases. */
    public boolean releaseIfHeldUp() {
        boolean same = completions == completionsAtLastTick;
        completionsAtLastTick = completions;
        if (same) {
            release();
        }
        return same && completing;
    }

    /** A stage that is due. */
    public interface Work {

        /** {@code successors} takes the stages that this one makes due. It is null unless a worker has put this one off. */
        void run(@Nullable PendingStages successors);
    }

    private static final class Node {

        final Work stage;
        final Executor elsewhere;

        @Nullable
        Node next;

        Node(Work stage, Executor elsewhere) {
            this.stage = stage;
            this.elsewhere = elsewhere;
        }
    }
}
