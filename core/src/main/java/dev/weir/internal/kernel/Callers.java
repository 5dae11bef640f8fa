package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.PoolRejectedExecutionException;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waiting;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.DeadlockException;
import dev.weir.internal.worker.WorkerState;
import java.lang.invoke.VarHandle;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One call's life, all on the caller's thread: get a slot, get a permit, run, and pass the permit on. */
public final class Callers extends DeferringDispatcher {

    private final Kernel kernel;
    private final Admission admission;
    private final WorkerPool workers;
    private final Permits permits;
    private final Expiry expiry;

    public Callers(Kernel kernel, Admission admission) {
        super(kernel);
        this.kernel = kernel;
        this.admission = admission;
        this.workers = kernel.workers;
        this.permits = workers.permits;
        this.expiry = kernel.expiry();
    }

    /** The caller queues its call itself, if it has to. */
    @Override
    public boolean tryAdmit(Task call) {
        return tryClaim(call);
    }

    @Override
    public boolean isDirect() {
        return true;
    }

    /** Returns and throws what the call's code does, checked or not. */
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    public <T extends @Nullable Object> T run(Call call) {
        if (!view.limits().hasCalls()) {
            kernel.noteFirstCall();
        }
        admission.offer(call);
        Runnable giveBack = null;
        try {
            boolean first = workers.grants.mayGoFirst()
                    && permits.tryAcquire(view.limits().threads());
            giveBack = first ? workers.grants.release : awaitPermit(call);
            permits.countRunningCall(1);
            if (!first) {
                workers.grants.noteAwake();
            }
            return (T) runWithPermit(call);
        } catch (Throwable thrown) {
            call.withdraw(Outcome.REJECTED); // It is still waiting only if memory or the stack has run out.
            throw Failures.rethrow(thrown);
        } finally {
            if (giveBack != null) {
                permits.countRunningCall(-1);
                giveBack.run();
            }
        }
    }

    /** Returns what gives the permit back. */
    private Runnable awaitPermit(Call call) {
        Limits limits = view.limits();
        boolean hasQueueTimeout = limits.queueTimeout() != Clock.NEVER;
        long timeout = hasQueueTimeout
                ? limits.queueTimeout()
                : limits.settings().blockTimeout().toNanos();
        call.waitNoLaterThan(Clock.after(call.since() != 0 ? call.since() : Clock.now(), timeout));
        long deadline = call.deadline();
        call.waitNoLaterThan(deadline);
        Throwable obstacle = null;
        permits.countWaitingCall(1);
        try {
            kernel.queue.add(call);
            workers.grants.dispatch();
            Waiting.await(call, pool(), Clock.NEVER);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            obstacle = e;
        } catch (Throwable e) {
            obstacle = e;
        }
        Runnable giveBack = call.stopWaiting();
        permits.countWaitingCall(-1);
        if (giveBack != null) {
            return giveBack;
        }
        try {
            Outcome outcome = obstacle instanceof InterruptedException ? Outcome.CANCELLED : Outcome.REJECTED;
            if (!call.withdraw(obstacle == null ? Outcome.EXPIRED : outcome)) {
                throw dropped(call);
            }
        } finally {
            workers.grants.dispatch(); // What was behind the call may be next.
        }
        if (obstacle instanceof InterruptedException) {
            throw Rejections.rejected(view, call, "its wait was interrupted");
        }
        if (obstacle instanceof DeadlockException) {
            throw Failures.rethrow(
                    Rejections.rejected(view, call, "its wait was a deadlock").initCause(obstacle));
        }
        if (obstacle != null) {
            throw Failures.rethrow(obstacle);
        }
        if (Clock.now() >= deadline) {
            throw Rejections.rejected(view, call, Rejections.DEADLINE_PASSED);
        }
        throw Rejections.rejected(
                view,
                call,
                "it waited past its " + (hasQueueTimeout ? "queue" : "block") + "-timeout of " + Clock.format(timeout));
    }

    private @Nullable Object runWithPermit(Call call) throws Throwable {
        var own = WorkerState.caller(pool().id(), null);
        own.enter();
        try {
            kernel.counts.callers.add(own);
            long now = call.isTimed() ? Clock.now() : 0;
            if ((now != 0 && expiry.expireIfLate(call, now)) || !call.tryBegin(own, now, view.lastTick())) {
                throw dropped(call);
            }
            // Races with shutdownNow, which sets its flag and then looks for the call.
            VarHandle.fullFence();
            if (kernel.runState.isStopping()) {
                call.tryCancel(true);
            }
            return call.run(own, now);
        } finally {
            kernel.counts.callers.remove(own);
            own.exit();
        }
    }

    /** The reason was made on another thread, and so lacks the caller's stack. */
    private static RejectedExecutionException dropped(Call call) {
        Throwable reason = call.awaitReason();
        return new PoolRejectedExecutionException(
                String.valueOf(reason.getMessage()),
                reason instanceof PoolRejectedExecutionException refusal && refusal.isOverShare());
    }
}
