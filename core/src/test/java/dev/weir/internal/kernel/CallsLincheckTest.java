package dev.weir.internal.kernel;

import static dev.weir.testing.Interleavings.check;
import static dev.weir.testing.Interleavings.explore;
import static dev.weir.testing.Interleavings.inParallel;

import dev.weir.ManagedExecutor;
import dev.weir.internal.Internals;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Calls on a real pool of one permit. Its timer is stopped and time stands still, so a permit that is lost shows as a hang. */
class CallsLincheckTest {

    /** Lincheck cannot follow the building of a pool. Each schedule leaves this one as it found it. */
    private final OnePermit pool = new OnePermit();

    @Test
    void aPermitThatIsFreedReachesACallerThatIsAboutToWait() {
        explore(30, () -> {
            inParallel(pool::call, pool::call);
            pool.checkAtRest();
        });
    }

    @Test
    void aCallerThatStopsWaitingTakesNoPermitWithIt() {
        explore(30, () -> {
            inParallel(pool::call, pool::callInterrupted, pool::call);
            pool.checkAtRest();
        });
    }

    private static final class OnePermit {
        private final ManagedExecutor pool =
                ManagedExecutor.builder("pool").maxSize(1).build().named("call");
        private final AtomicInteger inside = new AtomicInteger();

        OnePermit() {
            Internals.kernelOf(pool).timer.stop();
            call();
            call();
        }

        void call() {
            pool.call(() -> {
                check(inside.incrementAndGet() == 1, "one call runs at a time");
                return inside.decrementAndGet();
            });
        }

        void callInterrupted() {
            Thread.currentThread().interrupt();
            try {
                call();
            } catch (RejectedExecutionException e) {
                check(Thread.interrupted(), "the interrupt stays set");
            }
        }

        void checkAtRest() {
            check(pool.isQuiet() && Internals.kernelOf(pool).counts.permits.calls() == 0, "nothing is held");
        }
    }
}
