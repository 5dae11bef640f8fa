package dev.weir.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.Internals;
import dev.weir.internal.time.Clock;
import dev.weir.testing.Caller;
import dev.weir.testing.Pools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HousekeepingTest {

    @RegisterExtension
    final Pools pools = new Pools();

    /** The next task would start a thread for each of them. */
    @Test
    void runningCallsAreNotTakenForWorkersThatAreHeldUp() {
        var pool = pools.pool(builder -> builder.maxSize(16));
        Caller.occupy(pools, pool, 4);
        Kernel kernel = Internals.kernelOf(pool);
        var housekeeping = kernel.housekeeping();

        long now = Clock.now();
        housekeeping.run(now - Limits.TICK);
        housekeeping.run(now);

        assertThat(kernel.counts.heldUp).isZero();
    }
}
