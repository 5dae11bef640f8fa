package dev.weir.internal.task;

import dev.weir.ContextPropagator;
import dev.weir.TaskListener;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.time.Couriers;
import dev.weir.internal.time.Courtesy;
import dev.weir.internal.time.Patience;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all the tasks of one pool share.
 *
 * @param patience that of the threads that wait for the pool's futures
 */
public record Host(
        String name,
        Statistics statistics,
        FailureLog log,
        List<TaskListener> listeners,
        List<ContextPropagator> propagators,
        Couriers couriers,
        Courtesy courtesy,
        Patience patience) {

    /** The label of something queued or running, be it a task or a bare {@code Runnable}. */
    public Label labelOfItem(Object item) {
        return item instanceof Task task ? task.label() : statistics.labelOf(item);
    }

    void beforeTask(Label label) {
        for (TaskListener listener : listeners) {
            try {
                listener.beforeTask(label.info());
            } catch (Throwable failure) {
                log.troubleWith("a task listener", failure);
            }
        }
    }

    void afterTask(Label label, @Nullable Throwable thrown) {
        for (TaskListener listener : listeners) {
            try {
                listener.afterTask(label.info(), thrown);
            } catch (Throwable failure) {
                log.troubleWith("a task listener", failure);
            }
        }
    }
}
