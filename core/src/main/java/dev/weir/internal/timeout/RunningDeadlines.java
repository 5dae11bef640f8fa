package dev.weir.internal.timeout;

import dev.weir.PoolTimeoutException;
import dev.weir.internal.kernel.CallerRuns;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Abort;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.EarliestDeadline;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.worker.WorkerState;

/** Fails the futures of tasks that are still running at their deadlines. The tasks themselves run on. A call has no future to fail. */
public final class RunningDeadlines implements TimerTask {

    private static final StackTraceElement[] NO_STACK = {};

    private final PoolView view;
    private final CallerRuns callerRuns;
    private final EarliestDeadline earliest;
    private long notBefore;

    /** A worker shows its task with no fence before its note, so a round could miss it. The next one is at most a tick later. */
    private long nextAnyway = Clock.NEVER;

    public RunningDeadlines(PoolView view, CallerRuns callerRuns) {
        this.view = view;
        this.callerRuns = callerRuns;
        this.earliest = view.pool().running();
    }

    @Override
    public long run(long now) {
        // In an idle pool, the deadline of a task that has ended would keep the timer's thread alive.
        boolean stale = earliest.get() != Clock.NEVER && !view.isWorking();
        if (now >= notBefore && (stale || now >= Math.min(earliest.get(), nextAnyway))) {
            goRound(now);
        }
        return Math.max(notBefore, Math.min(earliest.get(), nextAnyway));
    }

    private void goRound(long now) {
        boolean noted = earliest.get() != Clock.NEVER;
        nextAnyway = now; // If memory runs out.
        earliest.reset();
        for (WorkerState worker : view.workers()) {
            if (worker.item() instanceof Task task && !(task instanceof Call)) {
                check(task, now);
            }
        }
        callerRuns.visit(task -> check(task, now));
        nextAnyway = noted && view.isWorking() ? now + Limits.TICK : Clock.NEVER;
        notBefore = QueueTimeout.nextRound(now);
    }

    private void check(Task task, long now) {
        long deadline = task.isRunning() && !task.startedLate() ? task.deadline() : Clock.NEVER;
        if (deadline > now) {
            earliest.note(deadline);
            return;
        }
        var timeout = new PoolTimeoutException("Pool '" + view.pool().name() + "' gave up on task '"
                + task.label().name() + "', which was still running at its deadline");
        // The timer's stack would say nothing, and before JDK 21 reading the task's stops the whole JVM.
        timeout.setStackTrace(NO_STACK);
        var failure = new TimedOut(new Abort(task, task.context().spare(), timeout));
        // If this succeeds the task was still running, so the context is its own.
        if (task.markPastDeadline()) {
            failure.send();
        }
    }
}
