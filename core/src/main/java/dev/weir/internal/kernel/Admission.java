package dev.weir.internal.kernel;

import static dev.weir.internal.kernel.Rejections.SHUT_DOWN;

import dev.weir.Outcome;
import dev.weir.RejectionHandler;
import dev.weir.RejectionPolicy;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The way to submit a task. If the {@link AdmissionPolicy} refuses it, the rejection policy or handler decides. */
public final class Admission {

    /** An evicted future ends on another thread. Waiting for that keeps submitters from running far ahead of it. */
    private static final long EVICTION_WAIT = TimeUnit.MILLISECONDS.toNanos(200);

    private final Kernel kernel;
    private final PoolView view;
    private final AdmissionPolicy policy;
    private final @Nullable RejectionHandler handler;
    private final Consumer<Refusal> onRefusal;
    private final CallerRuns callerRuns;

    public Admission(
            Kernel kernel, AdmissionPolicy policy, @Nullable RejectionHandler handler, Consumer<Refusal> onRefusal) {
        this.kernel = kernel;
        this.view = kernel.view;
        this.policy = policy;
        this.handler = handler;
        this.onRefusal = onRefusal;
        this.callerRuns = new CallerRuns(kernel.expiry());
    }

    public void offer(Task task) {
        try {
            Limits limits = view.limits();
            long deadline = task.assignDeadline(limits.inheritsDeadline(), limits.deadline());
            if (task.isFollowUp()) {
                kernel.noteFollowUp();
            }
            Refusal refusal = deadline <= task.since() ? Refusal.PAST_DEADLINE : tryAdmit(task, limits);
            if (refusal != null) {
                refuse(task, refusal);
            }
            if (deadline != Clock.NEVER) {
                view.pool().waiting().note(deadline);
            }
        } catch (OutOfMemoryError e) {
            // The caller may be what holds the memory, so the submission is undone, unless the task has started.
            if (task.withdraw(Outcome.REJECTED) || !task.wasAdmitted()) {
                countOffered(task);
                throw e;
            }
        }
    }

    /** With no limit on waiting and no sharing, only the bound can refuse a task. */
    private @Nullable Refusal tryAdmit(Task task, Limits limits) {
        if (limits.controlsAdmission() || kernel.queue.isScheduled()) {
            return policy.tryAdmit(task);
        }
        return task.dispatcher().tryAdmit(task) ? null : Refusal.FULL;
    }

    /** Counts a task that will never have a slot, once. */
    private void countOffered(Task task) {
        if (task.markRefused()) {
            kernel.capacity.countWithoutSlot();
        }
    }

    private void refuse(Task task, Refusal refusal) {
        if (view.isShutdown()) {
            throw reject(task, SHUT_DOWN);
        }
        onRefusal.accept(refusal);
        if (refusal == Refusal.PAST_DEADLINE) {
            throw reject(task, refusal.toString());
        }
        RejectionPolicy rejectionPolicy = view.limits().settings().rejectionPolicy();
        // A call must neither pass the limit nor vanish.
        if (task instanceof Call && (handler != null || rejectionPolicy != RejectionPolicy.BLOCK)) {
            throw reject(task, refusal.toString());
        }
        if (handler != null) {
            countOffered(task);
            new HandlerCall(view, task, refusal.toString(), callerRuns).call(handler);
            return;
        }
        switch (rejectionPolicy) {
            case ABORT -> throw reject(task, refusal.toString());
            case CALLER_RUNS -> runOnCaller(task, refusal);
            case DISCARD -> discard(task, refusal);
            case DISCARD_OLDEST -> evictFor(task, refusal);
            case BLOCK -> awaitSlot(task, refusal);
        }
    }

    /** Refuses a task that has not been offered, whatever the rejection policy. */
    public RejectedExecutionException rejectOutright(Task task, Refusal refusal, String detail) {
        onRefusal.accept(refusal);
        return reject(task, refusal + detail);
    }

    private RejectedExecutionException reject(Task task, String reason) {
        countOffered(task);
        task.withdraw(Outcome.REJECTED);
        return Rejections.reject(view, task, reason);
    }

    private void runOnCaller(Task task, Refusal refusal) {
        if (!task.dispatcher().isDirect()) {
            throw reject(task, refusal + ", and caller-runs would run the task out of turn");
        }
        if (view.isPaused()) {
            throw reject(task, refusal + ", and caller-runs starts nothing while it is paused");
        }
        if (!task.dispatcher().tryRunOutside()) {
            awaitSlot(task, refusal); // Running it here would pass its cap. Waiting slows the caller just as well.
            return;
        }
        countOffered(task);
        callerRuns.runHere(task);
    }

    private void discard(Task task, Refusal refusal) {
        if (!task.isDroppable()) {
            throw reject(task, refusal + ", and the task cannot be discarded");
        }
        countOffered(task);
        var reason = Rejections.dropped(view, refusal + ", so it was discarded");
        Objects.requireNonNull(DroppedTask.of(task, Outcome.DISCARDED)).end(reason);
    }

    /** Another submitter can take the freed slot. Then it evicts nothing itself, so one task still costs one victim. */
    private void evictFor(Task task, Refusal refusal) {
        var reason = Rejections.dropped(view, refusal + ", so it was evicted for a newer task");
        while (task.dispatcher().isDirect() && !refusal.isForTime()) {
            if (view.isShutdown()) {
                throw reject(task, SHUT_DOWN);
            }
            // Above a bound that has shrunk, one eviction makes no room.
            long excess = view.held() - view.limits().bound();
            boolean overShare = refusal == Refusal.OVER_SHARE;
            DroppedTask victim = excess == 0 || (overShare && excess < 0) ? evict(task, excess < 0) : null;
            if (overShare && victim == null) {
                break;
            }
            try {
                if (task.dispatcher().tryAdmit(task)) {
                    return;
                }
            } finally {
                if (victim != null) {
                    victim.end(reason);
                    victim.awaitFuture(Clock.now() + EVICTION_WAIT);
                }
            }
            if (victim == null && excess >= 0 && view.held() - view.limits().bound() >= excess) {
                break;
            }
        }
        discard(task, refusal);
    }

    private @Nullable DroppedTask evict(Task newTask, boolean ofItsGroup) {
        while (view.runnable() > view.workerCount() || kernel.queue.heldBack() > 0 || view.isPaused()) {
            // The first items belong to workers that are still starting or waking.
            int[] spokenFor = {view.isQueueEmpty() ? 0 : view.workerCount() - view.busyWorkers()};
            Predicate<Object> test = each -> spokenFor[0]-- <= 0
                    && (!(each instanceof Task task) || (task.isDroppable() && !(task instanceof Call)));
            Object item = ofItsGroup ? kernel.queue.evictBeside(newTask, test) : kernel.queue.evict(test);
            if (item == null) {
                break;
            }
            DroppedTask victim = DroppedTask.of(kernel.asTask(item), Outcome.EVICTED);
            if (victim != null) {
                return victim;
            }
        }
        return null;
    }

    private void awaitSlot(Task task, Refusal refusal) {
        if (view.ownsCurrentThread()) {
            throw reject(task, refusal + ", and its own worker must not wait for it");
        }
        long timeout = view.limits().settings().blockTimeout().toNanos();
        if (task instanceof Call call) {
            call.waitNoLaterThan(Clock.after(Clock.now(), timeout));
        }
        long left = task.deadline() - Clock.now();
        try {
            kernel.blocked.await(
                    () -> tryAdmit(task, view.limits()) == null || view.isShutdown(), Math.min(timeout, left));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw reject(task, refusal + ", and the wait for a slot was interrupted");
        }
        if (!task.wasAdmitted()) {
            String end = left < timeout ? "until its deadline" : "for the block-timeout of " + Clock.format(timeout);
            throw reject(task, view.isShutdown() ? SHUT_DOWN : refusal + ", and stayed so " + end);
        }
    }

    public CallerRuns callerRuns() {
        return callerRuns;
    }
}
