package dev.weir.internal.keyed;

import static dev.weir.testing.Interleavings.check;
import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.Command;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A key's turn is never lost or doubled, however joining, withdrawing and passing it on interleave. */
class SerialQueueLincheckTest {

    private static final Label LABEL = new Statistics("pool").label("task");

    @Test
    void aTaskEitherGetsItsTurnOrFindsTheQueueClosed() {
        explore(300, () -> {
            var key = new Key();
            Task first = key.task();
            Task second = key.task();
            boolean[] joined = new boolean[2];

            inParallel(
                    () -> joined[0] = key.queue.tryJoin(first),
                    () -> joined[1] = key.queue.tryJoin(second),
                    key::runAll);

            check(key.turns.contains(first) == joined[0], "the first had a turn exactly if it joined");
            check(key.turns.contains(second) == joined[1], "the second had a turn exactly if it joined");
            check(key.queue.isClosed(), "the queue is closed");
        });
    }

    @Test
    void aWithdrawalThatRacesTheTurnPassesItOnOnce() {
        explore(300, () -> {
            var key = new Key();
            Task unwanted = key.join();
            Task last = key.join();

            inParallel(key::passTurn, () -> DroppedTask.of(unwanted, Outcome.EXPIRED));

            check(key.queue.head() == last && !last.isDeferred(), "the last task has the turn");
        });
    }

    @Test
    void sweepsLoseNoTaskThatWaitsOrJoins() {
        explore(300, () -> {
            var key = new Key();
            Task first = key.join();
            Task second = key.join();
            Task kept = key.join();
            Task third = key.join();
            Task late = key.task();

            inParallel(
                    () -> {
                        DroppedTask.of(first, Outcome.EXPIRED);
                        DroppedTask.of(third, Outcome.EXPIRED);
                    },
                    () -> DroppedTask.of(second, Outcome.EXPIRED),
                    () -> key.queue.tryJoin(late));
            key.runAll();

            check(key.turns.equals(List.of(kept, late)), "the others had their turns in order");
        });
    }

    @Test
    void aSweepBesideThePassingTurnLosesNoTask() {
        explore(300, () -> {
            var key = new Key();
            Task first = key.join();
            Task second = key.join();
            Task last = key.join();

            inParallel(key::runAll, key.queue::noteWithdrawal);

            check(key.turns.equals(List.of(first, second, last)), "each had its turn in order");
        });
    }

    /** The calls that {@link KeyedDispatcher} makes on one queue, whose head is running. */
    private static final class Key implements Dispatcher {

        final SerialQueue queue = new SerialQueue("key", null);
        final List<Task> turns = new ArrayList<>();

        Task task() {
            var task = new Command(this, LABEL, CapturedContext.EMPTY, () -> {});
            task.admit(0, 0, true);
            return task;
        }

        Task join() {
            Task task = task();
            queue.tryJoin(task);
            return task;
        }

        Task passTurn() {
            return queue.passTurn(Task::makeReady);
        }

        void runAll() {
            for (Task task = passTurn(); task != null; task = passTurn()) {
                turns.add(task);
            }
        }

        @Override
        public void withdrawn(Task task, boolean wasDeferred) {
            if (wasDeferred) {
                queue.noteWithdrawal();
            } else {
                passTurn();
            }
        }

        @Override
        public void finished(Task task) {}

        @Override
        public Task next(Task task, boolean canTakeOver) {
            throw new UnsupportedOperationException();
        }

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
