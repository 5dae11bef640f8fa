package dev.weir.internal.fair;

import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Items;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;

/**
 * The tasks that were already running when sharing began, so that they count against caps and shares too. They do not report their end,
 * so their workers are watched for it. Only {@link #isEmpty} may be called without the scheduler's lock.
 */
final class UntrackedRuns {

    /** A worker that took its task just before sharing began is seen only once it has started that. */
    private static final int SEARCHES = 3;

    private final FairScheduler scheduler;
    private final List<Run> runs = new ArrayList<>();
    private volatile boolean empty = true;
    private int searches;

    UntrackedRuns(FairScheduler scheduler) {
        this.scheduler = scheduler;
    }

    boolean isEmpty() {
        return empty;
    }

    void adopt(PoolView view, long now) {
        if (searches == SEARCHES) {
            return;
        }
        searches++;
        for (WorkerState worker : view.workers()) {
            long number = worker.sequence();
            Object item = worker.itemAt(number);
            Task task = item instanceof Task running ? running : null;
            if (item != null
                    && (task == null || !(task.dispatcher() instanceof Entry))
                    && runs.stream().noneMatch(run -> run.worker == worker && run.number == number)) {
                String name = Items.nameOf(item, view.pool());
                Scope inherited = task == null ? Scope.NONE : task.inheritedScope();
                Scope given = scheduler
                        .flows
                        .rules()
                        .given(
                                Scope.NONE,
                                name,
                                task == null ? null : task.context().mdc(),
                                inherited);
                var run = new Run(name, given, inherited, worker, number);
                runs.add(run);
                empty = false;
                scheduler.register(run, now);
                scheduler.start(run, now, now);
            }
        }
    }

    void forgetEnded(long now) {
        for (int i = runs.size() - 1; i >= 0; i--) {
            if (runs.get(i).worker.sequence() != runs.get(i).number) {
                scheduler.remove(runs.remove(i), now);
                empty = runs.isEmpty();
            }
        }
    }

    private static final class Run extends Entry {
        final WorkerState worker;
        final long number;

        Run(String name, Scope given, Scope inherited, WorkerState worker, long number) {
            super(name, given, inherited);
            this.worker = worker;
            this.number = number;
        }

        @Override
        WorkerState worker() {
            return worker;
        }
    }
}
