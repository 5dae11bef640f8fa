package dev.weir.internal.serial;

import static dev.weir.testing.Interleavings.check;
import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.Outcome;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.Command;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Host;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waits;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A key's turn is never lost or doubled, however joining, withdrawing and passing it on interleave. */
class LineLincheckTest {

    private static final Label LABEL = new Statistics("pool").label("task");

    @Test
    void aTaskEitherGetsItsTurnOrFindsTheLineClosed() {
        explore(300, () -> {
            var key = new Key();
            Task first = key.task();
            Task second = key.task();
            boolean[] joined = new boolean[2];

            inParallel(
                    () -> joined[0] = key.line.tryJoin(first), () -> joined[1] = key.line.tryJoin(second), key::runAll);

            check(key.turns.contains(first) == joined[0], "the first had a turn exactly if it joined");
            check(key.turns.contains(second) == joined[1], "the second had a turn exactly if it joined");
            check(key.line.isClosed(), "the line is closed");
        });
    }

    @Test
    void aWithdrawalThatRacesTheTurnPassesItOnOnce() {
        explore(300, () -> {
            var key = new Key();
            Task unwanted = key.join();
            Task last = key.join();

            inParallel(key::passTurn, () -> unwanted.drop(Outcome.EXPIRED));

            check(key.line.head() == last && !last.isParked(), "the last task has the turn");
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
                        first.drop(Outcome.EXPIRED);
                        third.drop(Outcome.EXPIRED);
                    },
                    () -> second.drop(Outcome.EXPIRED),
                    () -> key.line.tryJoin(late));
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

            inParallel(key::runAll, key.line::noteWithdrawal);

            check(key.turns.equals(List.of(first, second, last)), "each had its turn in order");
        });
    }

    /** The calls that {@link Lines} makes on one line, whose head is running. */
    private static final class Key implements Route {

        final Line line = new Line("key", null);
        final List<Task> turns = new ArrayList<>();

        Task task() {
            var task = new Command(this, LABEL, Context.EMPTY, () -> {});
            task.admit(0, 0, true);
            return task;
        }

        Task join() {
            Task task = task();
            line.tryJoin(task);
            return task;
        }

        Task passTurn() {
            return line.passTurn(Task::unpark);
        }

        void runAll() {
            for (Task task = passTurn(); task != null; task = passTurn()) {
                turns.add(task);
            }
        }

        @Override
        public void withdrawn(Task task, boolean wasParked) {
            if (wasParked) {
                line.noteWithdrawal();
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
        public Host host() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Waits waits() {
            throw new UnsupportedOperationException();
        }
    }
}
