package dev.weir.internal.task;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The stages that became due on a worker while it was completing a future inside that future's context. The worker runs
 * them once it has left that context, in the order in which the JDK would have.
 *
 * <p>Until then the worker may run a JDK-made callback, which could wait for one of them. So other threads can take them
 * away. Whoever swaps the list out owns its stages.
 */
public final class DeferredStages {

    private final AtomicReference<@Nullable Node> newest = new AtomicReference<>();

    // The worker's own.
    private boolean completing;
    private boolean decorated;

    /** The timer's own. */
    private @Nullable Node seenAtLastTick;

    /** Call on the worker, around nothing but the completion of a future. */
    public void beginCompletion(boolean insideDecorators) {
        completing = true;
        decorated = insideDecorators;
    }

    public void endCompletion() {
        completing = false;
        decorated = false;
    }

    public boolean isInsideDecorators() {
        return decorated;
    }

    /** Takes the stage if the worker is completing a future. {@code elsewhere} runs it if the worker is held up. */
    public boolean offer(Work stage, Executor elsewhere) {
        if (completing) {
            newest.updateAndGet(older -> new Node(stage, elsewhere, older));
        }
        return completing;
    }

    /** Runs the stages, each followed by those that it made due. Call on the worker, outside any context. */
    public void runAll() {
        if (newest.get() == null) {
            return;
        }
        Deque<Work> due = new ArrayDeque<>();
        while (true) {
            for (Node node = newest.getAndSet(null); node != null; node = node.older) {
                due.addFirst(node.stage);
            }
            if (due.isEmpty()) {
                return;
            }
            due.removeFirst().run(this);
        }
    }

    /** Gives the stages to other threads. */
    void release() {
        if (newest.get() != null) {
            for (Node node = newest.getAndSet(null); node != null; node = node.older) {
                Work stage = node.stage;
                node.elsewhere.execute(() -> stage.run(null));
            }
        }
    }

    /** Call on each tick of the timer. */
    public void releaseIfHeldUp() {
        Node now = newest.get();
        if (now != null && now == seenAtLastTick) {
            release();
            now = null;
        }
        seenAtLastTick = now;
    }

    /** A stage that is due. */
    public interface Work {

        /** @param successors takes the stages that this one makes due; null unless a worker has deferred this one */
        void run(@Nullable DeferredStages successors);
    }

    private static final class Node {

        final Work stage;
        final Executor elsewhere;
        final @Nullable Node older;

        Node(Work stage, Executor elsewhere, @Nullable Node older) {
            this.stage = stage;
            this.elsewhere = elsewhere;
            this.older = older;
        }
    }
}
