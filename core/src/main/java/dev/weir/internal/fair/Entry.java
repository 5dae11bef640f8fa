package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.TaskRule;
import dev.weir.internal.queue.IntrusiveList;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import org.jspecify.annotations.Nullable;

/** A task as the {@link FairScheduler} sees it. */
abstract class Entry {

    enum State {
        /** Not yet registered, or gone. */
        OUTSIDE,
        /** It holds a slot, but waits for its key or its time. */
        DEFERRED,
        QUEUED,
        RUNNING
    }

    final String name;

    /** What its view and {@code fair-by} say. This outranks the rule for its name, which outranks what it inherits. */
    private final Scope given;

    private final Scope inherited;

    /** Its place in its {@link FlowQueue}, and among all the queued or all the running tasks. */
    final IntrusiveList.Node<Entry> flowNode = new IntrusiveList.Node<>(this);

    final IntrusiveList.Node<Entry> poolNode = new IntrusiveList.Node<>(this);

    State state = State.OUTSIDE;

    @SuppressWarnings("NullAway.Init") // Set whenever the state is not OUTSIDE.
    FlowQueue queue;

    /** As in {@link Scope}. */
    int depth;

    /** The order in which tasks were queued. */
    long sequence;

    /** When it was queued, and then when it started. */
    long since;

    /** Whether it started in spite of the {@link Threshold}. */
    boolean exempt;

    /** Whether it was made a child on a guess. */
    boolean guessed;

    /** Whether it has ended, and its thread runs its future's callbacks. That counts against its group, but not against its cap. */
    boolean inCallbacks;

    Entry(String name, Scope given, Scope inherited) {
        this.name = name;
        this.given = given;
        this.inherited = inherited;
        this.depth = inherited.depth();
    }

    /** The thread that runs it; null while it is just starting or ending. */
    abstract @Nullable WorkerState worker();

    public final @Nullable GroupKey group() {
        return given.group() != null ? given.group() : inherited.group();
    }

    final @Nullable Priority priority(TaskRule rule) {
        Priority own = given.priority() != null ? given.priority() : rule.priority();
        return own != null ? own : inherited.priority();
    }
}
