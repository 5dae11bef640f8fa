package dev.weir.internal.simulation;

import dev.weir.ManagedExecutor;
import java.util.function.Supplier;

/**
 * What a simulated task does: it submits its children and joins them, calls its downstream, and as it ends submits its stage.
 *
 * @param child null if it has none
 * @param stage null if it has none
 */
public record Work(
        Supplier<ManagedExecutor> view, Downstream downstream, int children, Work child, Join join, Work stage) {

    /** The pool can see a wait on its own futures, and not one on the JDK's. */
    public enum Join {
        OWN_FUTURES,
        JDK_FUTURES
    }

    public static Work on(ManagedExecutor view, Downstream downstream) {
        return on(() -> view, downstream);
    }

    /** Each task asks for its view, so that it can have a key or a group of its own. */
    public static Work on(Supplier<ManagedExecutor> view, Downstream downstream) {
        return new Work(view, downstream, 0, null, Join.JDK_FUTURES, null);
    }

    public Work joining(int count, Work each, Join how) {
        return new Work(view, downstream, count, each, how, stage);
    }

    public Work then(Work next) {
        return new Work(view, downstream, children, child, join, next);
    }
}
