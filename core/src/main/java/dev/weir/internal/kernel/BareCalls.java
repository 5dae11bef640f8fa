package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.ThrowingSupplier;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.WorkerState;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Runs a call with no {@link Call} around it, as a worker runs a bare {@code Runnable}. That is for one which need not wait, in a pool with
 * no time limit, sharing, listener or reported MDC key. It allocates nothing, and takes four atomic steps.
 *
 * <p>Its permit has a number, and whoever holds a number owns that number's {@link WorkerState}. The item there is the call's label.
 */
public final class BareCalls {

    /** The code has not run, and nothing is counted. */
    public static final Object NOT_RUN = new Object();

    private final Kernel kernel;
    private final PoolView view;
    private final PoolServices pool;
    private final WorkerPool workers;
    private final @Nullable WorkerState[] states = new WorkerState[Permits.NUMBERS];

    public BareCalls(Kernel kernel) {
        this.kernel = kernel;
        this.view = kernel.view;
        this.pool = view.pool();
        this.workers = kernel.workers;
    }

    /** Returns and throws what the code does, or returns {@link #NOT_RUN}. */
    public <E extends Throwable> @Nullable Object tryRun(ThrowingSupplier<?, E> code, Label label) throws E {
        Limits limits = view.limits();
        int number = isEligible(limits) && workers.grants.mayGoFirst()
                ? workers.permits.tryAcquireNumbered(limits.threads())
                : Permits.NONE;
        if (number == Permits.NONE) {
            return NOT_RUN;
        }
        try {
            WorkerState own = stateOf(number);
            own.enter();
            try {
                return run(code, label, own, limits);
            } finally {
                own.exit();
            }
        } finally {
            workers.permits.releaseNumbered(number);
            workers.grants.dispatch();
        }
    }

    private boolean isEligible(Limits limits) {
        return limits.hasCalls()
                && !limits.hasTimeLimit()
                && !limits.mayHaveDeadlines()
                && pool.log().mdcKeys().keys().isEmpty();
    }

    private WorkerState stateOf(int number) {
        WorkerState state = states[number];
        if (state == null) {
            state = WorkerState.caller(pool.id(), pool.statistics().stripes().borrow());
            kernel.counts.callers.add(state);
            states[number] = state;
        }
        return state;
    }

    private <E extends Throwable> @Nullable Object run(
            ThrowingSupplier<?, E> code, Label label, WorkerState own, Limits limits) throws E {
        boolean highRate = view.isHighRate();
        long now = highRate ? view.lastTick() : Clock.now();
        if (now != own.startedAt()) {
            own.readClock(now);
        }
        own.begin(label); // Before the claim, so that a shutdownNow which comes after that sees the call.
        long run = own.sequence();
        long ticket = kernel.capacity.tryClaim(limits.bound());
        if (ticket == CapacityCounter.REFUSED) {
            own.end();
            VarHandle.fullFence();
            clearInterrupt(own, run);
            return NOT_RUN;
        }
        int weight = view.sampler.weightOf(ticket);
        long start = weight == 0 ? 0 : highRate ? Clock.now() : now;
        Outcome outcome = Outcome.SUCCEEDED;
        try {
            if (weight > 0) {
                kernel.timer.wakeBy(start + limits.horizon());
                label.recordWait(0, weight);
            }
            return code.get();
        } catch (Throwable thrown) {
            outcome = own.wasInterrupted() ? Outcome.CANCELLED : pool.judgeCall(label, CapturedContext.EMPTY, thrown);
            throw thrown;
        } finally {
            try {
                outcome = own.wasInterrupted() ? Outcome.CANCELLED : outcome;
                own.end();
                own.count(label, outcome);
                if (weight > 0) {
                    label.recordRun(Clock.now() - start, outcome == Outcome.SUCCEEDED ? weight : -weight);
                }
            } finally { // The caller's stack may be too short for the counting.
                kernel.runState.freeSlot();
                clearInterrupt(own, run);
            }
        }
    }

    /** Call after the item's end and an atomic step, so that an interrupt either has been sent or never will be. */
    private static void clearInterrupt(WorkerState own, long run) {
        if (own.awaitInterrupter() == run) {
            Thread.interrupted();
            Call.restoreOuterInterrupt(own);
        }
    }
}
