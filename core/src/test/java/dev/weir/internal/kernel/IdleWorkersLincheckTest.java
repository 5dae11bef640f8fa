package dev.weir.internal.kernel;

import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.internal.kernel.IdleWorkers.Sleeper;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * No wake-up is lost. Each worker here takes one task and never comes back, as if the task blocked, and there are as many
 * tasks as workers that stay. So a lost wake-up leaves one asleep for good, which Lincheck reports as a hang.
 */
class IdleWorkersLincheckTest {

    @Test
    void aTaskReachesAWorkerThatIsFallingAsleep() {
        explore(100, () -> {
            var pool = new Miniature();
            inParallel(pool::takeOne, pool::submit);
        });
    }

    @Test
    void aSearcherThatFindsATaskWakesAWorkerForTheNext() {
        explore(400, () -> {
            var pool = new Miniature();
            inParallel(pool::takeOne, pool::takeOne, () -> {
                pool.submit();
                pool.submit();
            });
        });
    }

    @Test
    void twoSubmittersWakeTwoWorkers() {
        explore(200, () -> {
            var pool = new Miniature();
            inParallel(pool::takeOne, pool::takeOne, pool::submit, pool::submit);
        });
    }

    @Test
    void aWorkerThatTimesOutTakesNoWakeUpWithIt() {
        explore(400, () -> {
            var pool = new Miniature();
            inParallel(pool::takeOne, pool::timeOut, pool::submit);
        });
    }

    /** The last sleeper can vanish under a submitter, which holds the searcher's role while the next one arrives. */
    @Test
    void aWorkerThatFollowsOneThatTimedOutIsWoken() {
        explore(400, () -> {
            var pool = new Miniature();
            inParallel(pool::submit, () -> {
                pool.timeOut();
                pool.sleepThenTakeOne();
            });
        });
    }

    @Test
    void aWorkerThatSleepsAgainAfterItsTimeRanOutIsWoken() {
        explore(400, () -> {
            var pool = new Miniature();
            inParallel(pool::submit, pool::timeOutThenTakeOne);
        });
    }

    /** The calls that {@link Kernel} and {@link Worker} make, with a counter for the queue. */
    private static final class Miniature {
        private final AtomicInteger queued = new AtomicInteger();
        private final IdleWorkers idle = new IdleWorkers(() -> queued.get() > 0, chosen -> {}, Deque::pollFirst);

        void submit() {
            queued.incrementAndGet();
            idle.signal();
        }

        void takeOne() {
            takeOne(untimedSleeper());
        }

        private void takeOne(Sleeper self) {
            boolean searcher = idle.tryBecomeSearcher();
            while (!poll()) {
                searcher = idle.sleep(self, searcher);
            }
            if (searcher) {
                idle.stopSearching();
            }
        }

        /** A worker that found the queue empty some time ago, and only now goes to sleep. */
        void sleepThenTakeOne() {
            if (idle.sleep(untimedSleeper(), false)) {
                idle.stopSearching();
            }
            takeOne();
        }

        /** Stays after all, as a worker does when another has retired first. Both sleeps use one sleeper. */
        void timeOutThenTakeOne() {
            long[] nanosLeft = {0};
            var self = new Sleeper(() -> nanosLeft[0]);
            if (idle.sleep(self, idle.tryBecomeSearcher())) {
                idle.stopSearching();
            }
            nanosLeft[0] = Long.MAX_VALUE;
            takeOne(self);
        }

        /** Leaves without a task even if chosen, as a worker above a lowered maximum does. */
        void timeOut() {
            if (idle.sleep(new Sleeper(() -> 0), idle.tryBecomeSearcher())) {
                idle.stopSearching();
            }
        }

        private static Sleeper untimedSleeper() {
            return new Sleeper(() -> Long.MAX_VALUE);
        }

        private boolean poll() {
            for (int seen = queued.get(); seen > 0; seen = queued.get()) {
                if (queued.compareAndSet(seen, seen - 1)) {
                    return true;
                }
            }
            return false;
        }
    }
}
