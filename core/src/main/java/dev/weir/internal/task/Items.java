package dev.weir.internal.task;

import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import org.jspecify.annotations.Nullable;

/** Names what a queue holds or a thread runs: a {@link Task}, a bare {@code Runnable}, or the label of a bare call. */
public final class Items {

    private Items() {}

    /** Null stands for what a worker does between items. */
    public static String nameOf(@Nullable Object item, PoolServices pool) {
        return item == null
                ? "(callbacks of a future)"
                : labelOf(item, pool.statistics()).name();
    }

    public static Label labelOf(Object item, Statistics statistics) {
        return item instanceof Task task
                ? task.label()
                : item instanceof Label label ? label : statistics.labelOf(item);
    }
}
