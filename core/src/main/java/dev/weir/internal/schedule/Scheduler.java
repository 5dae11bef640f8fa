package dev.weir.internal.schedule;

import dev.weir.Outcome;
import dev.weir.internal.future.CallersFuture;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.DeferringDispatcher;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.kernel.Rejections;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The dispatcher of tasks that wait for their time. They are deferred in the {@link DelayHeap}, and queued by the timer when due. */
public final class Scheduler extends DeferringDispatcher implements TimerTask, Backlog {

    private final Dispatcher direct;
    private final Admission admission;
    private final DelayHeap delayed;
    private final Set<PeriodicTask> periodics = ConcurrentHashMap.newKeySet();

    /** Once set, tasks due after it are abandoned, and so are new ones: a task that schedules itself would never end. */
    private volatile long closingTime = Clock.NEVER;

    public Scheduler(Kernel kernel, Admission admission) {
        super(kernel);
        this.direct = kernel;
        this.admission = admission;
        this.delayed = new DelayHeap(view::deferred);
    }

    public <T extends @Nullable Object> ScheduledFuture<T> once(
            Label label, Object payload, boolean callable, long delay) {
        Future<?> inner = callable ? null : CallersFuture.in((Runnable) payload);
        var task = new DelayedTask<T>(
                delay > 0 ? this : direct, label, payload, callable, inner, Clock.after(Clock.now(), delay));
        admission.offer(task);
        return task;
    }

    public ScheduledFuture<?> repeat(Label label, Runnable action, long delay, Trigger trigger) {
        var periodic = new PeriodicTask(this, label);
        admission.offer(periodic.prepare(action, trigger, Clock.after(Clock.now(), delay)));
        periodics.add(periodic);
        // Races with stopPeriodics and with the task's own end: each writes first and looks second.
        if (periodic.isDone() || !keepsPeriodics()) {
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
        // Races with windDown and shutdownNow, which say so first and then look at the heap.
        if ((closingTime != Clock.NEVER || isAbandoning()) && task.isDroppable()) {
            abandon(List.of(task), "it was scheduled while the pool was shutting down");
        }
        return true;
    }

    /** False if there is no timer to queue the task, for now. */
    boolean defer(Task task) {
        delayed.add(task);
        sweepIfWorthIt();
        return wakeTimerBy(task.since());
    }

    @Override
    public void withdrawn(Task task, boolean wasDeferred) {
        super.withdrawn(task, wasDeferred);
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
        closingTime = Math.min(Clock.NEVER - 1, Clock.after(Clock.now(), grace));
        stopPeriodics();
        List<Task> late = new ArrayList<>();
        delayed.visit(task -> task.since() <= closingTime || late.add(task));
        abandon(late, "it would not be due before the pool shuts down");
    }

    private void abandon(List<Task> tasks, String reason) {
        List<DroppedTask> abandoned = tasks.stream()
                .map(task -> DroppedTask.of(task, Outcome.ABANDONED))
                .filter(Objects::nonNull)
                .toList();
        DroppedTask.endAll(abandoned, Rejections.dropped(view, reason));
    }

    /** Call once {@link #keepsPeriodics} is false. */
    public void stopPeriodics() {
        periodics.forEach(PeriodicTask::stop);
    }

    boolean keepsPeriodics() {
        return closingTime == Clock.NEVER && !view.isShutdown();
    }

    void ended(PeriodicTask periodic) {
        periodics.remove(periodic);
    }
}
