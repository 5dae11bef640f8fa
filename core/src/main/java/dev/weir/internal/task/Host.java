package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.TaskListener;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.time.CallbackExecutor;
import dev.weir.internal.time.Courtesy;
import dev.weir.internal.time.Patience;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What all the tasks of one pool share.
 *
 * @param callbacks ends futures and runs stages where the current thread must not
 * @param background does the pool's own work that may block, so that it never waits behind a callback
 * @param patience that of the threads that wait for the pool's futures
 */
public record Host(
        String name,
        Statistics statistics,
        FailureLog log,
        List<TaskListener> listeners,
        Propagation propagation,
        CallbackExecutor callbacks,
        Executor background,
        Courtesy courtesy,
        Patience patience) {

    /** Futures that fail each other through callbacks nest; this many levels fit any stack. */
    private static final int MAX_DEPTH = 32;

    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    /** Runs work that may lead back here. Once that nests deeply, it goes on in this context on a callback thread. */
    public void runInPlace(Runnable work) {
        if (!tryRunNested(work)) {
            Context context = propagation.capture();
            callbacks.execute(() -> runRegardless(context, work));
        }
    }

    /** Runs work that may lead back here, unless this thread is deep in such work already. */
    public static boolean tryRunNested(Runnable work) {
        int[] depth = DEPTH.get();
        if (depth[0] >= MAX_DEPTH) {
            return false;
        }
        depth[0]++;
        try {
            work.run();
            return true;
        } finally {
            depth[0]--;
        }
    }

    /** For work that ends a future, and so has to be done even if its context cannot be entered. */
    void runRegardless(Context context, Runnable work) {
        try {
            context.run(work);
        } catch (Throwable fromPropagator) {
            log.troubleWith("a context propagator", fromPropagator);
            context.mdcOnly().run(work);
        }
    }

    /** The label of something queued or running, be it a task or a bare {@code Runnable}. */
    public Label labelOfItem(Object item) {
        return item instanceof Task task ? task.label() : statistics.labelOf(item);
    }

    void beforeTask(Label label) {
        tellListeners(listener -> listener.beforeTask(label.info()));
    }

    void afterTask(Label label, @Nullable Throwable thrown) {
        tellListeners(listener -> listener.afterTask(label.info(), thrown));
    }

    void dropped(Label label, Context context, Outcome outcome) {
        if (!listeners.isEmpty()) {
            context.mdcOnly().run(() -> tellListeners(listener -> listener.dropped(label.info(), outcome)));
        }
    }

    private void tellListeners(Consumer<TaskListener> event) {
        for (TaskListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (Throwable failure) {
                log.troubleWith("a task listener", failure);
            }
        }
    }
}
