package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.RequestCall;
import dev.weir.ThrowingSupplier;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
import dev.weir.internal.util.Handles;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs on the thread that submits it. Whoever takes it from the queue does not run it, but gives it a permit. As an
 * {@link Awaitable}, it is the caller's wait for that.
 *
 * <p>A grant races with the end of the wait, and one compare-and-set decides. So a permit stays with the granter, or the caller knows
 * that it has it. After that the caller is like a worker that has taken a task: a withdrawal can still beat the start.
 */
public final class Call extends Task implements Awaitable {

    private static final VarHandle GRANT = Handles.field(MethodHandles.lookup(), "grant", Runnable.class);

    @SuppressWarnings("UnnecessaryLambda")
    private static final Runnable DECLINED = () -> {};

    private final Thread caller = Thread.currentThread();

    /** The code sees this one even if the call does not obey it. */
    private final long callersDeadline;

    /** What gives the permit back; null while the caller may still take one. */
    private volatile @Nullable Runnable grant;

    private volatile @Nullable Throwable dropped;

    /** Published to other threads by the caller's wait. */
    private long waitsUntil = Clock.NEVER;

    public Call(Dispatcher dispatcher, Label label, CapturedContext context, ThrowingSupplier<?, ?> code) {
        super(dispatcher, label, context, code);
        this.callersDeadline = deadline();
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Throwable {
        return ((ThrowingSupplier<?, ?>) payload).get();
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.PLAIN;
    }

    @Override
    protected void abort(Throwable reason) {
        dropped = reason;
        LockSupport.unpark(caller);
    }

    // Waiting for a permit.

    /** Gives the caller a permit, which it will give back by running this. False if it no longer waits. Needs no memory. */
    public boolean tryGrant(Runnable giveBack) {
        boolean taken = GRANT.compareAndSet(this, null, giveBack);
        if (taken && !caller.equals(Thread.currentThread())) {
            LockSupport.unpark(caller);
        }
        return taken;
    }

    /** Returns what gives the permit back, or null if none has come. None can come after this. */
    public @Nullable Runnable stopWaiting() {
        return grant == null && GRANT.compareAndSet(this, null, DECLINED) ? null : grant;
    }

    /** The earliest such time counts. */
    public void waitNoLaterThan(long time) {
        waitsUntil = Math.min(waitsUntil, time);
    }

    /** Why the pool has withdrawn it. Whoever did so is about to say. */
    public Throwable awaitReason() {
        while (dropped == null) {
            Thread.yield();
        }
        return Objects.requireNonNull(dropped);
    }

    @Override
    public boolean isDone() {
        return grant != null || dropped != null || Clock.now() >= waitsUntil;
    }

    @Override
    public void park(long nanos) {
        LockSupport.parkNanos(this, Math.min(nanos, waitsUntil - Clock.now()));
    }

    @Override
    public Needs needs() {
        return Needs.only(this);
    }

    // Running.

    /**
     * Races with a withdrawal.
     *
     * @param start the time now, or 0 if the call is not timed
     * @param lastTick a recent time, which stands in for that
     */
    public boolean tryBegin(WorkerState own, long start, long lastTick) {
        if (!tryStart(own)) {
            return false;
        }
        own.readClock(start != 0 ? start : lastTick);
        own.setLateWork(lateWork());
        own.begin(this);
        return true;
    }

    /** Runs the code, counts the call and frees its slot. Whatever the pool has decided meanwhile, the caller gets the code's result. */
    public @Nullable Object run(WorkerState own, long start) throws Throwable {
        Object code = Objects.requireNonNull(payload());
        Throwable thrown = null;
        Scope outer = null;
        try {
            if (weight > 0) {
                label().recordWait(start - since(), weight);
            }
            outer = dispatcher()
                    .scopeFrom(context().scope())
                    .withDeadline(Math.min(deadline(), callersDeadline))
                    .enter();
            pool().beforeTask(label());
            return compute(code);
        } catch (Throwable e) {
            thrown = e;
            throw e;
        } finally {
            try {
                pool().afterTask(label(), thrown == null ? null : Failures.unwrap(thrown));
                if (outer != null) {
                    outer.enter();
                }
            } finally { // The caller's stack may be too short for the above.
                finish(own, start, code, thrown);
            }
        }
    }

    private void finish(WorkerState own, long start, Object code, @Nullable Throwable thrown) {
        byte last = stopRunning();
        own.end();
        if (last >= INTERRUPTED) {
            restoreOuterInterrupt(own);
        }
        long ran = weight == 0 ? 0 : Clock.now() - start;
        try {
            if (last == OVERDUE || last == OVERRAN) {
                recordRun(ran, false); // It was counted when it timed out.
            } else if (last != RUNNING) {
                count(Outcome.CANCELLED, ran);
            } else if (thrown == null) {
                count(Outcome.SUCCEEDED, ran);
            } else if (code instanceof RequestCall request) {
                request.threw(failed -> count(failed ? judge(thrown) : Outcome.SUCCEEDED, ran));
            } else {
                count(judge(thrown), ran);
            }
        } finally {
            dispatcher().finished(this);
        }
    }

    /** Clearing the interrupt of a call also clears any that a pool has sent to a task or a call around it. */
    public static void restoreOuterInterrupt(WorkerState own) {
        for (WorkerState outer = own.outer(); outer != null; outer = outer.outer()) {
            Object item = outer.item();
            if (item instanceof Task task ? task.wasInterruptedByPool() : item != null && outer.wasInterrupted()) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    protected Outcome judge(Throwable thrown) {
        return pool().judgeCall(label(), context(), thrown);
    }

    private void count(Outcome outcome, long ran) {
        recordRun(ran, outcome == Outcome.SUCCEEDED);
        label().count(outcome);
    }

    private void recordRun(long ran, boolean succeeded) {
        if (weight != 0) {
            label().recordRun(ran, succeeded ? weight : -weight);
        }
    }
}
