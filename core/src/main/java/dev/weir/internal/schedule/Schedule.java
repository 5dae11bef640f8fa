package dev.weir.internal.schedule;

import dev.weir.Outcome;
import dev.weir.internal.engine.Admission;
import dev.weir.internal.engine.Backlog;
import dev.weir.internal.engine.Detour;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Refusals;
import dev.weir.internal.future.Wrappers;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Chore;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The route of tasks that wait for their time. They are parked in the {@link Agenda}, and queued by the timer when due. */
public final class Schedule extends Detour implements Chore, Backlog {

    private final Admission admission;
    private final Agenda agenda;
    private final Set<Periodic> periodics = ConcurrentHashMap.newKeySet();

    /** Once set, tasks due after it are abandoned, and so are new ones: a task that schedules itself would never end. */
    private volatile long closingTime = Clock.NEVER;

    public Schedule(Engine engine, Admission admission) {
        super(engine);
        this.admission = admission;
        this.agenda = new Agenda(engine.vitals()::parked);
    }

    public <T extends @Nullable Object> ScheduledFuture<T> once(
            Label label, Object payload, boolean callable, long delay) {
        Future<?> inner = callable ? null : Wrappers.futureIn((Runnable) payload);
        var task = new DelayedTask<T>(
                delay > 0 ? this : engine, label, payload, callable, inner, Clock.after(Clock.now(), delay));
        admission.offer(task);
        return task;
    }

    public ScheduledFuture<?> repeat(Label label, Runnable action, long delay, Rhythm rhythm) {
        var periodic = new Periodic(engine, this, label);
        admission.offer(periodic.prepare(action, rhythm, Clock.after(Clock.now(), delay)));
        periodics.add(periodic);
        // Races with stopPeriodics and with the task's own end: each writes first and looks second.
        if (periodic.isDone() || !keepsPeriodics()) {
            periodic.stop();
        }
        return periodic;
    }

    @Override
    public boolean tryAdmit(Task task) {
        if (!engine.tryClaimParked(task, ((Due) task).due())) {
            return false;
        }
        if (!park(task) && task.withdraw(Outcome.REJECTED)) {
            throw Refusals.refuse(engine, task, "no timer thread could be started");
        }
        engine.crew().fill(1); // The timer is a daemon; a worker keeps the JVM alive until the task is due.
        engine.balance();
        // Races with windDown and shutdownNow, which say so first and then look at the agenda.
        if ((closingTime != Clock.NEVER || engine.runState().isAbandoning()) && task.isDroppable()) {
            abandon(List.of(task), "it was scheduled while the pool was shutting down");
        }
        return true;
    }

    /** False if there is no timer to queue the task, for now. */
    boolean park(Task task) {
        agenda.add(task);
        tidy();
        return engine.timekeeper().wakeBy(task.since());
    }

    @Override
    public void withdrawn(Task task, boolean wasParked) {
        super.withdrawn(task, wasParked);
        tidy();
    }

    private void tidy() {
        if (agenda.noteChange()) {
            engine.timekeeper().wakeBy(Clock.now());
        }
    }

    @Override
    public long attend(long now) {
        List<Task> due = new ArrayList<>();
        long next = agenda.takeDue(now, due);
        for (Task task : due) {
            if (engine.unpark(task)) {
                engine.enqueueReady(task);
            }
        }
        return next;
    }

    @Override
    public void visit(Predicate<Task> visitor) {
        agenda.visit(visitor);
    }

    public void windDown(long grace) {
        closingTime = Math.min(Clock.NEVER - 1, Clock.after(Clock.now(), grace));
        stopPeriodics();
        List<Task> late = new ArrayList<>();
        agenda.visit(task -> task.since() <= closingTime || late.add(task));
        abandon(late, "it would not be due before the pool shuts down");
    }

    private void abandon(List<Task> tasks, String reason) {
        List<DroppedTask> abandoned = tasks.stream()
                .map(task -> task.drop(Outcome.ABANDONED))
                .filter(Objects::nonNull)
                .toList();
        abandoned.forEach(dropped -> dropped.end(Refusals.dropped(engine, dropped.task(), reason)));
        DroppedTask.awaitFutures(abandoned);
    }

    /** Call once {@link #keepsPeriodics} is false. */
    public void stopPeriodics() {
        periodics.forEach(Periodic::stop);
    }

    boolean keepsPeriodics() {
        return closingTime == Clock.NEVER && !engine.runState().isShutdown();
    }

    void ended(Periodic periodic) {
        periodics.remove(periodic);
    }
}
