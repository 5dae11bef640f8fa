package dev.weir.internal.sizing;

import static dev.weir.testing.Pools.atRest;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.internal.Internals;
import dev.weir.testing.Gate;
import dev.weir.testing.ManualDeadlines;
import dev.weir.testing.Pools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    @Test
    void aTaskThatReturnsAfterItsDeadlineIsThroughputUnlessItThrows() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2).deadline(ofHours(1)));
        var time = new ManualDeadlines(pool);
        Gate gate = pools.gate();
        pool.execute(gate);
        pool.execute(() -> {
            throw new IllegalStateException(gate.pass("the disk is full"));
        });
        gate.awaitArrivals(2);

        time.passTo(ofHours(2));
        gate.open();

        assertThat(atRest(pool).count(Outcome.TIMED_OUT)).isEqualTo(2);
        assertThat(Runs.of(Internals.kernelOf(pool).pool().statistics()).succeeded())
                .isOne();
    }
}
