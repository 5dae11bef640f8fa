package dev.weir.internal.context;

import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.worker.LateWork;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a task takes along from the thread that submitted or declared it. One thread at a time runs work in it. */
public final class CapturedContext {

    /** Nothing to take along, which is the common case and allocates nothing. */
    public static final CapturedContext EMPTY = new CapturedContext(null, null, false, null, Scope.NONE, null);

    private static final ThreadLocal<int[]> DECORATOR_DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private final @Nullable Map<String, String> mdc;
    private final @Nullable DecoratedCall layers;
    private final boolean decorated;
    private final @Nullable Parent parent;
    private final Scope scope;
    private final @Nullable CapturedContext spare;

    CapturedContext(
            @Nullable Map<String, String> mdc,
            @Nullable DecoratedCall layers,
            boolean decorated,
            @Nullable Parent parent,
            Scope scope,
            @Nullable CapturedContext spare) {
        this.mdc = mdc;
        this.layers = layers;
        this.decorated = decorated;
        this.parent = parent;
        this.scope = scope;
        this.spare = spare;
    }

    /** Whoever runs work in this context enters its scope, or the one that the pool has made of it. */
    public Scope scope() {
        return scope;
    }

    /** This context, with the gaps in its scope filled from the other. */
    public CapturedContext inheriting(Scope other) {
        return other.isNone() ? this : new CapturedContext(mdc, layers, decorated, parent, scope.or(other), spare);
    }

    public CapturedContext withDeadline(long deadline) {
        return deadline == scope.deadline()
                ? this
                : new CapturedContext(mdc, layers, decorated, parent, scope.withDeadline(deadline), spare);
    }

    /** Whether there is more to enter than the scope, on a worker whose MDC is empty. */
    public boolean hasThreadState() {
        return mdc != null || layers != null;
    }

    /** The task, of any pool, that was running on the submitting thread, if any. */
    public @Nullable Parent parent() {
        return parent;
    }

    /** Whether running in it enters the application's decorators, which may clear a thread instead of restoring it. */
    public boolean isDecorated() {
        return decorated;
    }

    /** The same context for a second thread, while the task still runs in this one. */
    public CapturedContext spare() {
        return spare != null ? spare : mdcOnly();
    }

    public CapturedContext mdcOnly() {
        return new CapturedContext(mdc, null, false, parent, scope, null);
    }

    /**
     * Does the work in this context, and gives the thread its own MDC back. The work keeps its own result, and may throw
     * only if this context is decorated, to show the decorators an exception.
     *
     * <p>So this throws only if a propagator did not run the work. One that fails afterwards is logged.
     */
    public void run(Runnable work) {
        DecoratedCall call = layers;
        if (call == null) {
            Mdc.runWith(mdc, work);
            return;
        }
        int[] depth = DECORATOR_DEPTH.get();
        depth[0] += decorated ? 1 : 0;
        try {
            Mdc.runWith(mdc, () -> call.call(work));
        } finally {
            depth[0] -= decorated ? 1 : 0;
        }
    }

    /** Whether the current thread is inside any pool's decorators, and so holds somebody's context that cannot be hidden. */
    public static boolean isInsideDecorators() {
        return DECORATOR_DEPTH.get()[0] > 0;
    }

    public @Nullable Map<String, String> mdc() {
        return mdc;
    }

    /** The item that submitted a task. It is known by number, so that its children do not keep it alive. */
    public record Parent(
            WorkerState worker, long sequence, @Nullable LateWork lateWork) {

        public boolean isStillRunning() {
            return worker.item() != null && worker.sequence() == sequence;
        }
    }
}
