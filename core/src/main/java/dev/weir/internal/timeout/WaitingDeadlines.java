package dev.weir.internal.timeout;

import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.CallerRuns;
import dev.weir.internal.kernel.Expiry;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.EarliestDeadline;
import dev.weir.internal.time.TimerTask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;

/**
 * Expires waiting tasks at their deadlines, even while every worker is stuck. Deadlines come in any order, so this has to
 * search all that waits. It does so only when the earliest deadline comes, and then takes note of every task that is due within a
 * tick. A task that starts in time is seldom seen here at all.
 */
public final class WaitingDeadlines implements TimerTask {

    private final PoolView view;
    private final Expiry expiry;
    private final Backlog keyed;
    private final CallerRuns callerRuns;

    /** That of the tasks which are not in {@link #dueSoon}. */
    private final EarliestDeadline earliest;

    private Queue<Entry> dueSoon = new ArrayDeque<>();
    private long notBefore;

    /** {@code keyed} has to show the task that has each key's turn as well, since that may be on its way to the queue. */
    public WaitingDeadlines(PoolView view, Expiry expiry, Backlog keyed, CallerRuns callerRuns) {
        this.view = view;
        this.expiry = expiry;
        this.keyed = keyed;
        this.callerRuns = callerRuns;
        this.earliest = view.pool().waiting();
    }

    @Override
    public long run(long now) {
        // In an idle pool, the deadline of a task that has ended would keep the timer's thread alive.
        if (earliest.get() != Clock.NEVER && now >= notBefore && (now >= earliest.get() || !view.isWorking())) {
            search(now);
        }
        while (!dueSoon.isEmpty() && dueSoon.element().deadline <= now) {
            expiry.expireIfLate(dueSoon.element().task, now);
            dueSoon.remove();
        }
        long nextSearch = Math.max(earliest.get(), notBefore);
        return dueSoon.isEmpty() ? nextSearch : Math.min(nextSearch, dueSoon.element().deadline);
    }

    private void search(long now) {
        var search = new Search(now + Limits.TICK);
        long again = now; // If memory runs out.
        earliest.reset();
        try {
            // A key shows its first task before that has a slot. Its submitter notes the deadline afterwards.
            keyed.visit(task -> !task.wasAdmitted() || search.add(task));
            view.visitQueued(item -> !(item instanceof Task task) || search.add(task));
            callerRuns.visit(search::add);
            search.soon.sort(Comparator.comparingLong(Entry::deadline));
            dueSoon = new ArrayDeque<>(search.soon);
            again = search.earliestOfRest;
        } finally {
            earliest.note(again);
            notBefore = QueueTimeout.nextRound(now);
        }
    }

    private static final class Search {

        final List<Entry> soon = new ArrayList<>();
        final long horizon;
        long earliestOfRest = Clock.NEVER;

        Search(long horizon) {
            this.horizon = horizon;
        }

        boolean add(Task task) {
            long deadline = task.isWaiting() ? task.deadline() : Clock.NEVER;
            if (deadline <= horizon) {
                soon.add(new Entry(deadline, task));
            } else {
                earliestOfRest = Math.min(earliestOfRest, deadline);
            }
            return true;
        }
    }

    private record Entry(long deadline, Task task) {}
}
