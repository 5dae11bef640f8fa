package dev.weir.internal.schedule;

import dev.weir.Outcome;
import dev.weir.internal.foreign.Foreign;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.DeferringDispatcher;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.kernel.Rejections;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.LateWork;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The dispatcher of tasks that wait for their time. They are deferred in the {@link DelayHeap}, and queued by the timer when due. */
public final class Scheduler extends DeferringDispatcher implements TimerTask, Backlog {

    private static final String NOT_DUE_IN_TIME = "it would not be due before the pool shuts down";
    private static final String SCHEDULED_LATE = "it was scheduled while the pool was shutting down";

    static {
        Memory.preload(PeriodicTask.class);
    }

    private final Dispatcher direct;
    private final Admission admission;
    private final DelayHeap delayed;
    private final AbandonedTimers abandoned;
    private final Set<PeriodicTask> periodics = ConcurrentHashMap.newKeySet();

    /** The mark for new tasks; null until {@link #windDown}. */
    private final AtomicReference<@Nullable LateWork> lateWork = new AtomicReference<>();

    /** Tasks that are due after this are abandoned. */
    private volatile long closingTime = Clock.NEVER;

    public Scheduler(Kernel kernel, Admission admission) {
        super(kernel);
        this.direct = kernel;
        this.admission = admission;
        this.delayed = new DelayHeap(view::deferred);
        this.abandoned = new AbandonedTimers(view);
        kernel.onTermination(abandoned::log);
    }

    public <T extends @Nullable Object> ScheduledFuture<T> once(
            Label label, Object payload, boolean callable, long delay) {
        Future<?> inner = callable ? null : Foreign.callersFutureIn((Runnable) payload);
        var task = new DelayedTask<T>(
                delay > 0 ? this : direct,
                label,
                payload,
                callable,
                inner,
                Clock.after(Clock.now(), delay),
                markForNewTask());
        admission.offer(task);
        return task;
    }

    public ScheduledFuture<?> repeat(Label label, Runnable action, long delay, Trigger trigger) {
        LateWork mark = markForNewTask();
        var periodic = new PeriodicTask(this, label, mark);
        admission.offer(periodic.prepare(action, trigger, Clock.after(Clock.now(), delay)));
        periodics.add(periodic);
        // Races with stopPeriodics and with the task's own end: each writes first and looks second.
        if (periodic.isDone() || !keepsPeriodic(mark)) {
            periodic.stop();
        }
        return periodic;
    }

    @Override
    public boolean tryAdmit(Task task) {
        if (!tryClaimDeferred(task, ((Due) task).due())) {
            return false;
        }
        if (!defer(task) && task.withdraw(Outcome.REJECTED)) {
            throw Rejections.reject(view, task, "no timer thread could be started");
        }
        provideWorkers(1); // The timer is a daemon; a worker keeps the JVM alive until the task is due.
        if (task.isDroppable()) {
            abandonIfTooLate(task);
        }
        return true;
    }

    /** Races with windDown, abandonLateTasks and shutdownNow, which say so first and then look at the heap. */
    private void abandonIfTooLate(Task task) {
        LateWork mark = task.lateWork();
        if (isAbandoning() || (mark != null && mark.isAbandoned())) {
            abandoned.abandon(List.of(task), SCHEDULED_LATE);
        } else if (task.since() > closingTime) {
            abandoned.abandon(List.of(task), NOT_DUE_IN_TIME);
        }
    }

    /** False if there is no timer to queue the task, for now. */
    boolean defer(Task task) {
        delayed.add(task);
        sweepIfWorthIt();
        return wakeTimerBy(task.since());
    }

    @Override
    public void withdrawn(Task task, boolean wasDeferred) {
        if (!(wasDeferred && tryKeepSlot())) {
            super.withdrawn(task, wasDeferred);
        }
        sweepIfWorthIt();
    }

    private void sweepIfWorthIt() {
        if (delayed.noteChange()) {
            wakeTimerBy(Clock.now());
        }
    }

    @Override
    public long run(long now) {
        return delayed.takeDue(now, task -> {
            if (makeReady(task)) {
                enqueueReady(task);
            }
        });
    }

    @Override
    public void visit(Predicate<Task> visitor) {
        delayed.visit(visitor);
    }

    public void windDown(long grace) {
        closingTime = Clock.after(Clock.now(), grace);
        lateWork.compareAndSet(null, new LateWork());
        stopPeriodics();
        abandonIf(task -> task.since() > closingTime, NOT_DUE_IN_TIME);
    }

    public void abandonLateTasks() {
        LateWork soFar = lateWork.getAndUpdate(mark -> mark == null ? null : new LateWork());
        if (soFar != null) {
            soFar.abandon();
            stopPeriodics();
            abandonIf(task -> task.lateWork() != null, SCHEDULED_LATE);
        }
    }

    private void abandonIf(Predicate<Task> condition, String reason) {
        List<Task> chosen = new ArrayList<>();
        delayed.visit(task -> !task.isDroppable() || !condition.test(task) || chosen.add(task));
        abandoned.abandon(chosen, reason);
    }

    /** The mark for what the current thread schedules. Late work passes on its own, so that it cannot escape its end. */
    private @Nullable LateWork markForNewTask() {
        LateWork own = lateWork.get();
        WorkerState worker = own == null ? null : WorkerState.current();
        LateWork inherited = worker == null ? null : worker.lateWork();
        return inherited != null ? inherited : own;
    }

    /** Call once {@link #keepsPeriodic} is false for those that there are. */
    public void stopPeriodics() {
        periodics.forEach(PeriodicTask::stop);
    }

    boolean keepsPeriodic(@Nullable LateWork mark) {
        return !view.isShutdown() && (mark == null ? lateWork.get() == null : !mark.isAbandoned());
    }

    void ended(PeriodicTask periodic) {
        periodics.remove(periodic);
    }
}
