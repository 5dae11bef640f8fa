package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.TaskListener;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.context.Propagation;
import dev.weir.internal.log.FailureLog;
import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.spin.AdaptiveSpinWait;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.threads.CallbackExecutor;
import dev.weir.internal.time.EarliestDeadline;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.PoolId;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What all the tasks of one pool share.
 *
 * @param callbacks ends futures and runs stages where the current thread must not
 * @param background does the pool's own work that may block, so that it never waits behind a callback
 * @param spinWait that of the threads that wait for the pool's futures
 * @param waiting the earliest deadline among the tasks that wait
 * @param running the same among those that run
 */
public record PoolServices(
        PoolId id,
        String name,
        Statistics statistics,
        FailureLog log,
        ExpectedFailures expected,
        List<TaskListener> listeners,
        Propagation propagation,
        CallbackExecutor callbacks,
        Executor background,
        AdaptiveSpinWait spinWait,
        EarliestDeadline waiting,
        EarliestDeadline running) {

    /** Futures that end each other through callbacks nest; this many levels fit any stack. */
    private static final int MAX_DEPTH = 32;

    // Constants, since a string literal is allocated when it is first used.
    private static final String LISTENER = "a task listener";
    private static final String EXPECTED_TEST = "the test for expected exceptions";
    private static final String UNCAUGHT_HANDLER = "the uncaught-exception handler";

    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    /** The label that a view gives, or else the payload's own. */
    public Label labelOf(Object payload, @Nullable Label ofView) {
        return ofView != null ? ofView : statistics.labelOf(payload);
    }

    /** Runs work that may lead back here. Once that nests deeply, it goes on in this context on a callback thread. */
    public void runInPlace(Runnable work) {
        if (!tryRunNested(work)) {
            CapturedContext context = propagation.captureForStage();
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
    void runRegardless(CapturedContext context, Runnable work) {
        try {
            context.run(work);
        } catch (Throwable fromPropagator) {
            log.hookFailed("a context propagator", fromPropagator);
            Mdc.runWith(context.mdc(), work);
        }
    }

    /** Logs what a task threw, unless that only says that something was cancelled. */
    public Outcome judge(Label label, CapturedContext context, Throwable thrown, boolean hasReader) {
        return judge(label, context, thrown, hasReader, false);
    }

    /** {@code counted} says that the task has its outcome already. */
    Outcome judge(Label label, CapturedContext context, Throwable thrown, boolean hasReader, boolean counted) {
        Throwable failure = Failures.unwrap(thrown);
        if (failure instanceof CancellationException) {
            return Outcome.CANCELLED;
        }
        if (isExpected(failure, hasReader)) {
            if (!counted) {
                label.countExpectedFailure();
            }
            log.taskFailedAsExpected(label.name(), context.mdc(), failure);
            return Outcome.FAILED;
        }
        log.taskFailed(label.name(), context.mdc(), failure);
        if (failure instanceof Error) {
            try {
                Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), failure);
            } catch (Throwable fromHandler) {
                log.hookFailed(UNCAUGHT_HANDLER, fromHandler);
            }
        }
        return Outcome.FAILED;
    }

    /** The same for a call, whose exception is not logged, because the caller has it. */
    public Outcome judgeCall(Label label, CapturedContext context, Throwable thrown) {
        Throwable failure = Failures.unwrap(thrown);
        if (failure instanceof CancellationException) {
            return Outcome.CANCELLED;
        }
        if (isExpected(failure, true)) {
            label.countExpectedFailure();
        } else {
            log.callFailed(label.name(), context.mdc(), failure);
        }
        return Outcome.FAILED;
    }

    // These allocate nothing outside their try blocks.

    private boolean isExpected(Throwable failure, boolean hasReader) {
        try {
            return expected.includes(failure, hasReader);
        } catch (Throwable fromTest) {
            log.hookFailed(EXPECTED_TEST, fromTest);
            return false;
        }
    }

    void beforeTask(Label label) {
        for (int i = 0; i < listeners.size(); i++) {
            try {
                listeners.get(i).beforeTask(label.info());
            } catch (Throwable failure) {
                log.hookFailed(LISTENER, failure);
            }
        }
    }

    void afterTask(Label label, @Nullable Throwable thrown) {
        for (int i = 0; i < listeners.size(); i++) {
            try {
                listeners.get(i).afterTask(label.info(), thrown);
            } catch (Throwable failure) {
                log.hookFailed(LISTENER, failure);
            }
        }
    }

    void dropped(Label label, CapturedContext context, Outcome outcome) {
        for (int i = 0; i < listeners.size(); i++) {
            TaskListener listener = listeners.get(i);
            try {
                Mdc.runWith(context.mdc(), () -> listener.dropped(label.info(), outcome));
            } catch (Throwable failure) {
                log.hookFailed(LISTENER, failure);
            }
        }
    }
}
