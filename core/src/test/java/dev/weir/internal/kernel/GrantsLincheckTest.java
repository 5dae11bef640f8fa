package dev.weir.internal.kernel;

import static dev.weir.testing.Interleavings.check;
import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.fair.SharingQueue;
import dev.weir.internal.queue.SmallSegments;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.task.Call;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** No permit is lost or given twice. A caller that is never granted one waits for good, which Lincheck reports as a hang. */
class GrantsLincheckTest {

    @Test
    void aPermitThatIsFreedReachesACallerThatIsAboutToWait() {
        explore(40, () -> {
            var pool = new Miniature(1, false);
            inParallel(pool::call, pool::call);
            pool.checkAtRest();
        });
    }

    @Test
    void aCallerThatStopsWaitingTakesNoPermitWithIt() {
        explore(40, () -> {
            var pool = new Miniature(1, false);
            inParallel(pool::call, () -> pool.waitInQueue(false), pool::call);
            pool.checkAtRest();
        });
    }

    @Test
    void aCallThatIsPassedOverWhileAnotherWakesIsNotForgotten() {
        explore(40, () -> {
            var pool = new Miniature(2, true);
            inParallel(() -> pool.waitInQueue(true), () -> pool.waitInQueue(true), pool::call);
            pool.checkAtRest();
        });
    }

    /** The steps that {@link Callers} takes. */
    private static final class Miniature {
        private final int limit;
        private final TaskQueue queue = new SharingQueue(SmallSegments.queue());
        private final Permits permits = new Permits();
        private final AtomicInteger inside = new AtomicInteger();
        private final Grants grants;

        Miniature(int limit, boolean highRate) {
            this.limit = limit;
            this.grants = new Grants(queue, permits, () -> limit, () -> highRate, () -> {});
        }

        void call() {
            if (grants.mayGoFirst() && permits.tryAcquire(limit)) {
                run(grants.release);
            } else {
                waitInQueue(true);
            }
        }

        void waitInQueue(boolean untimed) {
            var call = new Call(null, null, CapturedContext.EMPTY, () -> null);
            permits.countWaitingCall(1);
            queue.add(call);
            grants.dispatch();
            while (untimed && !call.isDone()) {
                call.park(Long.MAX_VALUE);
            }
            Runnable giveBack = call.stopWaiting();
            permits.countWaitingCall(-1);
            if (giveBack == null) {
                queue.remove(call);
                grants.dispatch();
            } else {
                grants.noteAwake();
                run(giveBack);
            }
        }

        private void run(Runnable giveBack) {
            check(inside.incrementAndGet() <= limit, "the limit holds");
            inside.decrementAndGet();
            giveBack.run();
        }

        void checkAtRest() {
            check(permits.held() == 0 && queue.isEmpty(), "nothing is held");
        }
    }
}
