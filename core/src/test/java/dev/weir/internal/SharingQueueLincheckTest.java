package dev.weir.internal;

import static dev.weir.testing.Interleavings.check;
import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.fair.SharingQueue;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.queue.SmallSegments;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.Command;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Scope;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps of the sharing queue that run outside its lock lose no task, no wake-up and no place under a cap. */
class SharingQueueLincheckTest {

    private static final Label LABEL = new Statistics("pool").label("capped");

    /** It runs nothing, and only lends its settings. */
    @AutoClose("shutdown")
    private final ManagedExecutor pool =
            ManagedExecutor.builder("pool").taskMaxActive("capped", 1).build();

    private final PoolView view = ((Pool) pool).parts.kernel().view();

    @Test
    void tasksKeepTheirOrderWhileSharingBegins() {
        explore(100, () -> {
            var kernel = new OneQueue(view);
            Task first = kernel.submit();
            Task[] second = new Task[1];

            inParallel(kernel.queue::applyLimits, () -> second[0] = kernel.submit());

            check(kernel.runAll().equals(List.of(first, second[0])), "each ran once, in order");
        });
    }

    @Test
    void aCancellationThatRacesTheMoveFromTheFifoQueueLeavesNothingCounted() {
        explore(100, () -> {
            var kernel = new OneQueue(view);
            Task unwanted = kernel.submit();
            Task kept = kernel.submit();
            kernel.queue.applyLimits();
            Object[] taken = new Object[1];

            inParallel(() -> taken[0] = kernel.queue.poll(), () -> DroppedTask.of(unwanted, Outcome.EXPIRED));

            check(taken[0] == kept || kernel.queue.poll() == kept, "the cap lets the other task start");
        });
    }

    @Test
    void aWorkerSeesATaskThatItsCapLetsGoOrIsWoken() {
        explore(100, () -> {
            var kernel = new OneQueue(view);
            kernel.queue.applyLimits();
            Task running = kernel.submit();
            kernel.submit();
            kernel.queue.poll();
            kernel.woken = false;
            boolean[] sawIt = new boolean[1];

            inParallel(() -> running.dispatcher().finished(running), () -> sawIt[0] = !kernel.queue.isEmpty());

            check(sawIt[0] || kernel.woken, "no worker sleeps beside a ready task");
        });
    }

    @Test
    void aPollThatBeganBeforeACapDoesNotPassIt() {
        explore(300, () -> {
            var kernel = new OneQueue(view);
            Object[] taken = new Object[1];

            inParallel(() -> taken[0] = kernel.queue.poll(), () -> {
                kernel.queue.applyLimits();
                kernel.submit();
                kernel.submit();
            });

            check((taken[0] == null) != (kernel.queue.poll() == null), "a cap of 1 lets one task start");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskThatIsAddedAfterAPauseIsNotTakenByAPollThatBeganBeforeIt(boolean sharing) {
        explore(100, () -> {
            var kernel = new OneQueue(view);
            if (sharing) {
                kernel.queue.applyLimits();
            }
            Task earlier = kernel.submit();
            Task[] later = new Task[1];
            Object[] taken = new Object[1];

            inParallel(() -> taken[0] = kernel.queue.poll(), () -> {
                DroppedTask.of(earlier, Outcome.EXPIRED);
                kernel.queue.setPaused(true);
                later[0] = kernel.submit();
            });

            check(taken[0] != later[0], "the pause holds it back");
            kernel.queue.setPaused(false);
            check(kernel.queue.poll() == later[0], "it is there afterwards");
        });
    }

    /** The calls that the kernel makes on its queue. */
    private static final class OneQueue implements Dispatcher {

        final SharingQueue queue = new SharingQueue(SmallSegments.queue());
        volatile boolean woken;

        OneQueue(PoolView view) {
            queue.attach(view, () -> woken = true, time -> {}, Task.class::cast);
        }

        Task submit() {
            var task = new Command(this, LABEL, CapturedContext.EMPTY, () -> {});
            queue.classify(task, Scope.NONE);
            task.admit(0, 0, false);
            queue.add(task);
            return task;
        }

        List<Task> runAll() {
            List<Task> ran = new ArrayList<>();
            while (queue.poll() instanceof Task task) {
                ran.add(task);
                task.dispatcher().finished(task);
            }
            return ran;
        }

        @Override
        public void withdrawn(Task task, boolean wasDeferred) {
            queue.remove(task);
        }

        @Override
        public void finished(Task task) {}

        @Override
        public boolean tryAdmit(Task task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public PoolServices pool() {
            throw new UnsupportedOperationException();
        }
    }
}
